#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ingate/base/error.h"

namespace ingate {

/// Turns UTF-8 into a named encoding, in pieces that can be joined. For one thread at a time.
class Encoder {
 public:
  /// A usage error unless iconv knows the name.
  static Result<Encoder> Make(const std::string& encoding);

  /// Whether the text should start with a byte order mark, as the name leaves the order open.
  bool wants_mark() const { return wants_mark_; }

  /// Refuses a character that the encoding lacks.
  Result<std::string> Encode(std::string_view text);

 private:
  Encoder(std::string name, const std::string& iconv_name);

  std::string name_;
  std::unique_ptr<void, int (*)(void*)> converter_;
  bool wants_mark_ = false;
};

}  // namespace ingate
