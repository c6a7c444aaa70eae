# Reproduces Berrypick's tests from a tidy table. It needs only R and the coin package.
#
#   tidy <- read_tidy("tidy.csv")
#   reproduce(tidy, systems = c("topics", "keyword"), design = "within", measures = "sus")
#
# `measures` are one family for Holm's correction. The result has a row for each measure and pair
# of systems, and with three or more systems a row for all of them at once.

suppressPackageStartupMessages(library(coin))

EXACT_LIMIT <- 250
FRIEDMAN_EXACT_LIMIT <- 60

read_tidy <- function(path) {
  tidy <- read.csv(path, colClasses = "character", na.strings = character(), encoding = "UTF-8",
                   check.names = FALSE)
  names(tidy) <- sub("^\ufeff", "", names(tidy))
  tidy$period <- as.numeric(tidy$period)
  tidy$value <- as.numeric(tidy$value)
  tidy
}

# Values that differ only by floating-point noise are ties.

noise_of <- function(values) {
  sizes <- sort(abs(values[values != 0]))
  if (length(sizes)) 1e-12 * sizes[ceiling(0.9 * length(sizes))] else 0
}

mid_ranks <- function(values, noise) {
  sorted <- order(values)
  ties <- cumsum(c(TRUE, diff(values[sorted]) > noise))
  rank(ties)[order(sorted)]
}

# One row for each participant and system with a value: its mean, its periods and its tasks.

cells_of <- function(tidy, measure) {
  key <- paste(match(tidy$participant, tidy$participant), match(tidy$system, tidy$system))
  rows <- split(seq_len(nrow(tidy)), factor(key, unique(key)))
  first <- vapply(rows, `[`, 0L, 1)
  cells <- tidy[first, c("participant", "system")]
  cells$value <- vapply(rows, function(r) mean(tidy$value[r][tidy$measure[r] == measure], na.rm = TRUE), 0)
  cells$periods <- lapply(rows, function(r) sort(unique(tidy$period[r])))
  cells$tasks <- lapply(rows, function(r) sort(setdiff(tidy$task[r], "")))
  cells[!is.na(cells$value), ]
}

complete_cells <- function(cells, systems) {
  by_system <- lapply(systems, function(system) cells[cells$system == system, ])
  everyone <- Reduce(intersect, lapply(by_system, `[[`, "participant"))
  lapply(by_system, function(part) part[match(everyone, part$participant), ])
}

label <- function(sets) vapply(sets, paste, "", collapse = "\t")

indicators <- function(sets) {
  columns <- lapply(unique(unlist(sets)), function(level) {
    vapply(sets, function(set) (level %in% set) / max(1, length(set)), 0)
  })
  do.call(cbind, c(list(rep(0, length(sets))), columns))
}

nuisance_of <- function(cells) cbind(indicators(cells$periods), indicators(cells$tasks))

outcome <- function(test, n, p) data.frame(test = test, n = n, p = as.numeric(p))

# Two systems

signed_rank <- function(x, y) {
  n <- length(x)
  noise <- noise_of(c(x, y))
  differences <- ifelse(abs(x - y) > noise, x - y, 0)
  if (!any(differences != 0)) return(outcome("signed-rank", n, if (n) 1 else NA))

  signed <- sign(differences) * mid_ranks(abs(differences), noise)
  if (n == 1) return(outcome("signed-rank", n, 1))
  test <- wilcoxsign_test(signed ~ rep(0, n), zero.method = "Pratt",
                          distribution = if (n <= EXACT_LIMIT) "exact" else "asymptotic")
  outcome("signed-rank", n, pvalue(test))
}

# Ranks within strata. A stratum that lacks a second group says nothing, and is left out.
stratified_ranks <- function(value, group, stratum, noise = NULL) {
  data <- data.frame(value, group, stratum)
  mixed <- ave(match(group, group), stratum, FUN = function(g) length(unique(g))) > 1
  data <- data[mixed, ]
  if (is.null(noise)) noise <- noise_of(data$value)
  data$rank <- ave(data$value, data$stratum, FUN = function(v) mid_ranks(v, noise))
  data
}

stratified_test <- function(name, data, exact, teststat = "scalar") {
  n <- nrow(data)
  varied <- data[ave(data$rank, data$stratum, FUN = var) > 0, ]
  if (!nrow(varied)) return(outcome(name, n, if (n) 1 else NA))

  test <- independence_test(rank ~ factor(group) | factor(stratum), varied, teststat = teststat,
                            distribution = if (exact) "exact" else "asymptotic")
  outcome(name, n, pvalue(test))
}

rank_sum <- function(name, ...) {
  data <- stratified_ranks(...)
  stratified_test(name, data, exact = nrow(data) <= EXACT_LIMIT)
}

has_order <- function(x, y) {
  lengths(x$periods) > 0 & lengths(y$periods) > 0 & label(x$periods) != label(y$periods)
}

# Koch's test: the first period minus the second, between the two orders, within each task order.
crossover <- function(x, y) {
  noise <- noise_of(c(x$value, y$value))
  known <- has_order(x, y)
  x <- x[known, ]
  y <- y[known, ]
  x_first <- vapply(x$periods, min, 0) < vapply(y$periods, min, 0)
  slot <- function(cells) paste(label(cells$periods), label(cells$tasks), sep = "\n")
  stratum <- ifelse(x_first, paste(slot(x), slot(y)), paste(slot(y), slot(x)))
  rank_sum("crossover", ifelse(x_first, 1, -1) * (x$value - y$value), x_first, stratum, noise)
}

# The pair's values are ranked together; the intercept of the rank differences is the system.
adjusted_ranks <- function(x, y, nuisance) {
  n <- nrow(x)
  values <- c(x$value, y$value)
  ranks <- mid_ranks(values, noise_of(values))
  difference <- ranks[1:n] - ranks[n + 1:n]
  p <- nested_p(difference, nuisance, rep(1, n), n, floor = 0.5^(n - 1))
  outcome("adjusted-ranks", n, p)
}

# The F test of what `term` adds to `others`, never below the chance of perfect agreement.
nested_p <- function(response, others, term, dimensions, floor) {
  fits <- list(qr(others), qr(cbind(others, term)))
  df <- c(fits[[2]]$rank - fits[[1]]$rank, dimensions - fits[[2]]$rank)
  if (min(df) < 1) return(NA)

  left <- vapply(fits, function(fit) sum(qr.resid(fit, response)^2), 0)
  explained <- left[1] - left[2]
  if (explained < 1e-9) return(1)
  max(floor, pf(explained / df[1] / (left[2] / df[2]), df[1], df[2], lower.tail = FALSE))
}

within_pair <- function(cells, pair, n_systems) {
  parts <- complete_cells(cells, pair)
  x <- parts[[1]]
  y <- parts[[2]]
  n <- nrow(x)
  if (!n) return(signed_rank(x$value, y$value))

  terms <- nuisance_of(rbind(x, y))
  nuisance <- terms[1:n, , drop = FALSE] - terms[n + 1:n, , drop = FALSE]
  if (n_systems > 2 && any(nuisance != 0)) return(adjusted_ranks(x, y, nuisance))
  if (n_systems > 2 || !any(has_order(x, y))) return(signed_rank(x$value, y$value))

  # When few participants share a task order, the model takes the place of the strata.
  koch <- crossover(x, y)
  adjusted <- adjusted_ranks(x, y, nuisance)
  if (2 * koch$n < n && !is.na(adjusted$p)) adjusted else koch
}

between_pair <- function(cells, pair, n_systems) {
  cells <- cells[cells$system %in% pair, ]
  rank_sum("rank-sum", cells$value, cells$system, label(cells$tasks))
}

# Three or more systems

# The exact distribution of two of three systems' rank sums, built up person by person.
friedman_exact <- function(centred) {
  orders <- rbind(c(1, 2), c(1, 3), c(2, 1), c(2, 3), c(3, 1), c(3, 2))
  chances <- matrix(1)
  for (person in seq_len(nrow(centred))) {
    steps <- 2 * centred[person, ] + 2
    old <- seq_len(nrow(chances))
    grown <- matrix(0, nrow(chances) + 4, nrow(chances) + 4)
    for (i in 1:6) {
      rows <- old + steps[orders[i, 1]]
      columns <- old + steps[orders[i, 2]]
      grown[rows, columns] <- grown[rows, columns] + chances / 6
    }
    chances <- grown
  }
  sums <- seq(-nrow(centred), nrow(centred), by = 0.5)
  spread <- outer(sums, sums, function(a, b) a^2 + b^2 + (a + b)^2)
  sum(chances[spread >= sum(colSums(centred)^2)])
}

within_omnibus <- function(cells, systems) {
  cells <- do.call(rbind, complete_cells(cells, systems))
  k <- length(systems)
  n <- nrow(cells) / k
  if (!n) return(outcome("friedman", 0, NA))

  ranks <- t(apply(matrix(cells$value, n), 1, mid_ranks, noise_of(cells$value)))
  centred <- ranks - (k + 1) / 2
  centre <- function(columns) apply(columns, 2, function(v) v - ave(v, cells$participant))
  nuisance <- centre(nuisance_of(cells))
  nuisance[abs(nuisance) < 1e-9] <- 0
  if (any(nuisance != 0)) {
    system <- centre(indicators(as.list(cells$system)))
    p <- nested_p(c(centred), nuisance, system, n * (k - 1), floor = factorial(k)^(1 - n))
    return(outcome("adjusted-friedman", n, p))
  }
  if (all(centred == 0)) return(outcome("friedman", n, 1))
  if (k == 3 && n <= FRIEDMAN_EXACT_LIMIT) return(outcome("friedman", n, friedman_exact(centred)))
  outcome("friedman", n, friedman.test(ranks)$p.value)
}

between_omnibus <- function(cells, systems) {
  data <- stratified_ranks(cells$value, cells$system, label(cells$tasks))
  result <- stratified_test("kruskal-wallis", data, exact = FALSE, teststat = "quadratic")
  result$n <- nrow(cells)
  result
}

reproduce <- function(tidy, systems, design, measures) {
  tidy <- tidy[tidy$system %in% systems, ]
  test_pair <- if (design == "within") within_pair else between_pair
  test_all <- if (design == "within") within_omnibus else between_omnibus

  pairs <- omnibus <- NULL
  for (measure in measures) {
    cells <- cells_of(tidy, measure)
    for (pair in combn(systems, 2, simplify = FALSE)) {
      result <- test_pair(cells, pair, length(systems))
      pairs <- rbind(pairs, cbind(measure, systems = paste(pair, collapse = " - "), result))
    }
    present <- intersect(systems, cells$system)
    if (length(present) > 2) {
      omnibus <- rbind(omnibus, cbind(measure, systems = "all", test_all(cells, present)))
    }
  }

  with_holm <- function(rows) if (!is.null(rows)) cbind(rows, p_holm = p.adjust(rows$p, "holm"))
  rbind(with_holm(pairs), with_holm(omnibus))
}
