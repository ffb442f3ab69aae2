import sys

if len(sys.argv) > 1:
    import schoolbook  # noqa: F401
print(input())
