#include "cli/annotate/http_server.h"

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <vector>

#include "haarrier/error.h"
#include "io/owned.h"
#include "io/text.h"

// libevent, because loading it adds the least to the start of every other command.
namespace haarrier::cli {
namespace {

constexpr size_t kLargestBody = 16 << 20;
constexpr size_t kLargestHeaders = 256 << 10;  // Every program on localhost shares the cookies.

constexpr std::pair<const char*, const char*> kHeaders[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"}};

Owned<event_base> new_event_base() {
  event_base* base = event_base_new();
  if (base == nullptr) throw Error("", "cannot start the server", "check the limit on open files");
  return {base, event_base_free};
}

std::map<std::string, std::string> to_map(const evkeyvalq& pairs) {
  std::map<std::string, std::string> map;
  for (const evkeyval* pair = pairs.tqh_first; pair != nullptr; pair = pair->next.tqe_next)
    map[lower_case(pair->key)] = pair->value;
  return map;
}

Request read_request(evhttp_request* call) {
  const evhttp_uri* address = evhttp_request_get_evhttp_uri(call);
  Request request{.is_post = evhttp_request_get_command(call) == EVHTTP_REQ_POST,
                  .headers = to_map(*evhttp_request_get_input_headers(call))};
  if (const char* path = evhttp_uri_get_path(address)) request.path = path;
  if (evkeyvalq query{}; evhttp_parse_query_str(evhttp_uri_get_query(address), &query) == 0) {
    request.query = to_map(query);
    evhttp_clear_headers(&query);
  }
  evbuffer* body = evhttp_request_get_input_buffer(call);
  request.body.resize(evbuffer_get_length(body));
  evbuffer_remove(body, request.body.data(), request.body.size());
  return request;
}

// The Host shows a name that was pointed at this machine. Its port may be any, as through an SSH tunnel.
bool is_from_own_page(Request& request) {
  const std::string host = lower_case(request.headers["host"]);
  const size_t colon = host.find_last_not_of("0123456789");
  const std::string name = colon != std::string::npos && host[colon] == ':' ? host.substr(0, colon) : host;
  if (name != "127.0.0.1" && name != "localhost" && name != "[::1]") return false;
  if (request.headers.contains("origin") && request.headers["origin"] != "http://" + host) return false;
  // No form can send this type, and a script must first ask leave, which is never given.
  return !request.is_post || request.headers["content-type"].starts_with("application/json");
}

Response answer(const HttpServer::Handler& handler, Request request) {
  if (!is_from_own_page(request)) return {403, "This server answers only its own page, on 127.0.0.1."};
  try {
    return handler(request);
  } catch (const std::exception& error) {
    return {500, error.what()};
  }
}

void send(evhttp_request* call, const Response& response) {
  evkeyvalq* headers = evhttp_request_get_output_headers(call);
  for (const auto& [name, value] : kHeaders) evhttp_add_header(headers, name, value);
  evhttp_add_header(headers, "Content-Type", response.type.c_str());
  evbuffer_add(evhttp_request_get_output_buffer(call), response.body.data(), response.body.size());
  evhttp_send_reply(call, response.status, nullptr, nullptr);
}

}  // namespace

/// One thread does all that touches libevent. Each request is answered on a thread of its own, so that a
/// large photo never holds up a save, and is then handed back through a pipe.
class HttpServer::Loop {
 public:
  explicit Loop(Handler handler) : handler_(std::move(handler)) {
    evhttp_set_allowed_methods(http_.get(), EVHTTP_REQ_GET | EVHTTP_REQ_POST);
    evhttp_set_max_body_size(http_.get(), kLargestBody);
    evhttp_set_max_headers_size(http_.get(), kLargestHeaders);
    evhttp_set_gencb(
        http_.get(), [](evhttp_request* call, void* loop) { static_cast<Loop*>(loop)->begin(call); }, this);
    if (pipe(answered_) != 0) throw Error("", "cannot start the server", "check the limit on open files");
    for (const int end : answered_) evutil_make_socket_closeonexec(end);
    watch(answered_[0], EV_READ, [](int, short, void* loop) { static_cast<Loop*>(loop)->finish_one(); });
    for (const int signal : {SIGINT, SIGTERM}) {
      watch(signal, EV_SIGNAL,
            [](int, short, void* loop) { event_base_loopbreak(static_cast<Loop*>(loop)->base_.get()); });
    }
    // A tab may close in the middle of a photo.
    watch(SIGPIPE, EV_SIGNAL, [](int, short, void*) {});
  }

  ~Loop() {
    while (!answers_.empty() && finish_one()) continue;
    watched_.clear();
    for (const int end : answered_) close(end);
  }

  int listen(int port) {
    evhttp_bound_socket* bound = evhttp_bind_socket_with_handle(http_.get(), "127.0.0.1", port);
    if (bound == nullptr) return 0;
    const int socket = evhttp_bound_socket_get_fd(bound);
    const int on = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    sockaddr_in address{};
    socklen_t size = sizeof address;
    getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin_port);
  }

  void run() { event_base_dispatch(base_.get()); }

 private:
  struct Ticket {
    evhttp_request* call;
  };

  void watch(int source, short kind, event_callback_fn act) {
    watched_.push_back(own(event_new(base_.get(), source, kind | EV_PERSIST, act, this), event_free));
    event_add(watched_.back().get(), nullptr);
  }

  void begin(evhttp_request* call) {
    answers_[call] =
        std::async(std::launch::async, [this, ticket = Ticket{call}, request = read_request(call)] {
          Response response = answer(handler_, request);
          while (write(answered_[1], &ticket, sizeof ticket) < 0 && errno == EINTR) continue;
          return response;
        });
  }

  bool finish_one() {
    Ticket ticket{};
    if (read(answered_[0], &ticket, sizeof ticket) != sizeof ticket) return errno == EINTR;
    send(ticket.call, answers_.extract(ticket.call).mapped().get());
    return true;
  }

  Handler handler_;
  Owned<event_base> base_ = new_event_base();
  Owned<evhttp> http_ = own(evhttp_new(base_.get()), evhttp_free);
  std::vector<Owned<event>> watched_;
  int answered_[2] = {-1, -1};
  std::map<evhttp_request*, std::future<Response>> answers_;
};

HttpServer::HttpServer(Handler handler) : loop_(std::make_unique<Loop>(std::move(handler))) {}

HttpServer::~HttpServer() = default;

int HttpServer::listen(int port) { return loop_->listen(port); }

void HttpServer::run() { loop_->run(); }

}  // namespace haarrier::cli
