// Where UTF-8 characters start. Bytes that are not UTF-8 do no harm: each byte that does not
// continue a character begins one.
#pragma once

namespace ingate {

inline bool BeginsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace ingate
