#include "RemoteAddress.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace jitspec;

static std::string parts(StringRef URL) {
  Expected<RemoteAddress> A = RemoteAddress::parse(URL);
  if (!A)
    return toString(A.takeError());
  return A->User + "|" + A->Password + "|" + A->str() + "|" +
         std::to_string(A->Database);
}

TEST(RemoteAddress, TakesTheFormsOfRedisCli) {
  EXPECT_EQ(parts("redis://host"), "||host:6379|0");
  EXPECT_EQ(parts("valkey://host:1/"), "||host:1|0");
  EXPECT_EQ(parts("redis://secret@host/3"), "|secret|host:6379|3");
  EXPECT_EQ(parts("redis://me:a%40b%2F@[::1]:7"), "me|a@b/|[::1]:7|0");
  EXPECT_EQ(parts("redis://:p@s:/s%@host"), "|p@s:/s%|host:6379|0");
}

TEST(RemoteAddress, NeverQuotesAWrongOne) {
  for (StringRef URL :
       {"secret", "http://:secret@host", "rediss://:secret@host",
        "redis://:secret@", "redis://user:secret", "redis://host:99999",
        "redis://host?password=secret", "redis://host/secret",
        "redis://[secret"}) {
    EXPECT_TRUE(StringRef(parts(URL)).starts_with("JITSPEC_REMOTE"))
        << parts(URL);
    EXPECT_FALSE(StringRef(parts(URL)).contains("secret"));
  }
}
