#pragma once
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace haarrier::cli {

struct Request {
  bool is_post = false;  ///< Otherwise it is a GET.
  std::string path;
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;  ///< By their names in lower case.
  std::string body;
};

struct Response {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
};

/// Serves one user's browser, on loopback. It refuses requests that another site's page could have made,
/// and lets its own pages load nothing from elsewhere.
class HttpServer {
 public:
  using Handler = std::function<Response(const Request&)>;

  /// `handler` is called on many threads at once. What it throws becomes the text of a failure.
  explicit HttpServer(Handler handler);
  ~HttpServer();

  /// Port 0 is any free one. Returns the port, or 0 with errno set.
  int listen(int port);
  /// Returns after SIGINT or SIGTERM.
  void run();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace haarrier::cli
