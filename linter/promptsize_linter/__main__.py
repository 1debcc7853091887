from promptsize_linter.main import main

raise SystemExit(main())
