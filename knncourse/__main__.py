from knncourse.cli import main

main()
