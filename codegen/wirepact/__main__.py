from wirepact.cli import main

raise SystemExit(main())
