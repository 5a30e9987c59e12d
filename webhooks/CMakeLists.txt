usher_library(webhooks usher_api)
