from footwork.cli.main import main

main()
