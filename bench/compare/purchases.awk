# Deals `count` purchases over `files` files named `prefix`N, as the commands that Redis reads.
# `lock`, `checkout` and `pay` are the digests of their scripts.

function send(command,    words, size, at, text) {
  size = split(command, words, " ")
  text = "*" size "\r\n"
  for (at = 1; at <= size; ++at) text = text "$" length(words[at]) "\r\n" words[at] "\r\n"
  printf "%s", text >(prefix (n % files))
}

BEGIN {
  for (n = 0; n < count; ++n) {
    id = sprintf("%010d", n)
    send("EVALSHA " lock " 4 seat:" id " order:" id " buyer-" id " phone-" id)
    send("EVALSHA " checkout " 1 order:" id " buyer-" id)
    send("EVALSHA " pay " 2 order:" id " payment-0000000000" id " 9000")
  }
}
