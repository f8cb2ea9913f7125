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
  return 0;
}
