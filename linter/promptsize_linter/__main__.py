from promptsize_linter.main import main

main()
