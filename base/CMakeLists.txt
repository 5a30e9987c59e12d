usher_library(base fmt::fmt Threads::Threads)
