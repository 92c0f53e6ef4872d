from imapsort.cli import main

raise SystemExit(main())
