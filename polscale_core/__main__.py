from polscale_core.cli import main

raise SystemExit(main())
