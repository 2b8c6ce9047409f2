#include "server/net/connection_table.h"

#include <netinet/in.h>
#include <poll.h>

#include <memory>
#include <utility>

#include "common/descriptor.h"
#include "core/base/check.h"
#include "gtest/gtest.h"

namespace isosign::server {
namespace {

// Both ends of a connection on loopback. Nothing closes the server's end, as if
// its library had not noticed anything yet.
struct Link {
  Descriptor client;
  Descriptor accepted;
  ConnectionPtr connection;
};

// Opens a real connection, which the table will take to come from `port`.
Link ConnectFrom(in_port_t port) {
  sockaddr_storage address = {.ss_family = AF_INET};
  auto& v4 = reinterpret_cast<sockaddr_in&>(address);
  v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof(v4);
  const Descriptor listener(socket(AF_INET, SOCK_STREAM, 0));
  Descriptor client(socket(AF_INET, SOCK_STREAM, 0));
  ISOSIGN_CHECK(bind(*listener, generic, size) == 0);
  ISOSIGN_CHECK(listen(*listener, 1) == 0);
  ISOSIGN_CHECK(getsockname(*listener, generic, &size) == 0);
  ISOSIGN_CHECK(connect(*client, generic, size) == 0);
  Descriptor accepted(accept(*listener, nullptr, nullptr));
  v4.sin_port = htons(port);
  auto connection = std::make_shared<Connection>(*accepted, address);
  return {std::move(client), std::move(accepted), std::move(connection)};
}

// Resets the connection from the client's end, and waits for that to arrive.
void Reset(const Link& link) {
  const sockaddr nowhere = {.sa_family = AF_UNSPEC};
  ISOSIGN_CHECK(connect(*link.client, &nowhere, sizeof(nowhere)) == 0);
  pollfd hangup = {.fd = *link.accepted};
  ISOSIGN_CHECK(poll(&hangup, 1, /*timeout=*/-1) == 1);
}

class ConnectionTableTest : public ::testing::Test {
 protected:
  int drops_ = 0;
  ConnectionTable table_{/*limit=*/1, [this](const Connection&) { ++drops_; }};
};

TEST_F(ConnectionTableTest, AClientMayUseItsPortAgainRightAfterAReset) {
  const Link first = ConnectFrom(1000);
  ASSERT_TRUE(table_.Admit(first.connection));
  Reset(first);
  ASSERT_TRUE(first.connection->IsOpen());

  const Link second = ConnectFrom(1000);
  EXPECT_TRUE(table_.Admit(second.connection));
  EXPECT_EQ(table_.Claim("ipv4:127.0.0.1:1000", "alice"), second.connection);
  EXPECT_EQ(table_.CountOpen(), 1);
  EXPECT_EQ(drops_, 0);
}

TEST_F(ConnectionTableTest, ALiveConnectionKeepsItsAddressAndPort) {
  const Link first = ConnectFrom(1000);
  ASSERT_TRUE(table_.Admit(first.connection));
  EXPECT_FALSE(table_.Admit(ConnectFrom(1000).connection));
  EXPECT_TRUE(first.connection->IsConnected());
  EXPECT_EQ(table_.Claim("ipv4:127.0.0.1:1000", "alice"), first.connection);
}

TEST_F(ConnectionTableTest, OnlyALiveConnectionCountsAsDropped) {
  const Link first = ConnectFrom(1000);
  ASSERT_TRUE(table_.Admit(first.connection));
  Reset(first);
  const Link second = ConnectFrom(1001);
  ASSERT_TRUE(table_.Admit(second.connection));
  EXPECT_EQ(drops_, 0);

  ASSERT_TRUE(table_.Admit(ConnectFrom(1002).connection));
  EXPECT_FALSE(second.connection->IsConnected());
  EXPECT_EQ(drops_, 1);
}

}  // namespace
}  // namespace isosign::server
