from smartshoe.cli import main

main()
