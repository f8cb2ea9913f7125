#pragma once

#include <array>
#include <string_view>

namespace ingate {

/// The columns that the gate adds after the contract's.
inline constexpr std::array<std::string_view, 5> kLineageNames = {
    "_ingest_ts", "_ingest_date", "_source_path", "_source_line", "_rescued_data"};

}  // namespace ingate
