#include <cstdio>
int main() {
    int n;
    scanf("%d", &n);
    printf("%d\n", n < 40 ? 2 * n : 0);
}
