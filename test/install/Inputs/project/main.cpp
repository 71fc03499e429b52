#include <cstdio>

int launchFill(int **Values, int Count, int Value);
int launchScale(int *Values, int Count, int &Last);

int main() {
  int *Values = nullptr, Last = 0;
  int Error = launchFill(&Values, 64, 3);
  if (!Error)
    Error = launchScale(Values, 64, Last);
  std::printf("error %d, last value %d\n", Error, Last);
  return Error;
}
