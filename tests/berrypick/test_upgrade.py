import sqlite3
from contextlib import closing


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def test_an_upgrade_keeps_a_copy_before_it_migrates(berrypick):
    database = berrypick.home / "db.sqlite3"
    berrypick("researcher", "rosa")
    query(database, "DELETE FROM django_migrations WHERE app = 'sessions'")
    query(database, "DROP TABLE django_session")

    berrypick("researcher", "olga")

    [copy] = berrypick.home.glob("before-upgrade-*.sqlite3")
    assert query(copy, "SELECT username FROM auth_user") == [("rosa",)]
    assert not query(copy, "SELECT 1 FROM sqlite_master WHERE name = 'django_session'")
    assert query(database, "SELECT count(*) FROM django_session") == [(0,)]


def test_newer_data_is_refused_untouched(berrypick):
    database = berrypick.home / "db.sqlite3"
    query(database, "INSERT INTO django_migrations VALUES (999, 'studies', '0099_later', '2040')")

    assert "newer release" in berrypick.error("researcher", "rosa")
    assert not query(database, "SELECT * FROM auth_user")
