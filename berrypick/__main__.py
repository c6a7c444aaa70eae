from berrypick.console import main

main()
