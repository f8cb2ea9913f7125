// A program of somebody who has installed ingate.
#include <iostream>

#include "ingate/api/ingate.h"

int main() {
  ingate::LoadOptions options;
  options.sources = {"in.csv"};
  options.schema = "id INT, name STRING, qty INT";
  options.to = "table";
  const ingate::Result<ingate::RunResult> result = ingate::Load(options);
  if (!result.ok()) {
    std::cerr << result.status().message() << '\n';
    return 1;
  }
  std::cout << result->clean << " clean, " << result->quarantined << " quarantined\n";

  const ingate::Session session;
  const ingate::Result<std::string> shown = ingate::DataFrame::Read(session, {.paths = {"table"}})
                                                .Filter("id > 1")
                                                .SelectExpr({"id * 2 AS twice"})
                                                .Show();
  std::cout << (shown.ok() ? *shown : shown.status().message());
  return 0;
}
