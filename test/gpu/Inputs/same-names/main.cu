#include "check.h"

void setFirst(int weight), setSecond(int weight);
int stepFirst(int amount), stepSecond(int amount);

int main() {
  int first = 1, second = -50, firstWeight = 2, secondWeight = 2;
  auto verify = [&](int amount) {
    EXPECT_EQ(stepFirst(amount), first += amount * firstWeight);
    EXPECT_EQ(stepSecond(amount), second -= amount + secondWeight);
  };
  heat([&] { verify(3); });
  setSecond(secondWeight = 20);
  verify(3);
  setFirst(firstWeight = 9);
  verify(3);
  verify(4);
  return pass();
}
