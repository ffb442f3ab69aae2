assert 1 <= int(input()) <= 100
