#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "base/check.hpp"

namespace usher::testing {

// A fresh key and its certificate, good for `days` from a week ago.
class Certificate {
 public:
  static Certificate authority() {
    return {nullptr, NID_basic_constraints, "critical,CA:TRUE", 30};
  }

  // `names` is like "DNS:localhost,IP:127.0.0.1".
  Certificate issue(const char* names, int days = 30) const {
    return {this, NID_subject_alt_name, names, days};
  }

  // Writes STEM.pem and STEM.key.
  void save(const std::filesystem::path& stem) const {
    using File = std::unique_ptr<BIO, decltype(&BIO_free)>;
    const File certificate(BIO_new_file((stem.string() + ".pem").c_str(), "w"), BIO_free);
    const File key(BIO_new_file((stem.string() + ".key").c_str(), "w"), BIO_free);
    USHER_CHECK(PEM_write_bio_X509(certificate.get(), x509_.get()) == 1);
    USHER_CHECK(PEM_write_bio_PrivateKey(key.get(), key_.get(), {}, {}, 0, {}, {}) == 1);
  }

 private:
  Certificate(const Certificate* issuer, int extension, const char* value, int days) {
    X509* x509 = x509_.get();
    X509_set_version(x509, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(x509), 1);
    X509_time_adj_ex(X509_getm_notBefore(x509), -7, 0, nullptr);
    X509_time_adj_ex(X509_getm_notAfter(x509), days - 7, 0, nullptr);
    X509_set_pubkey(x509, key_.get());
    const char* name = issuer == nullptr ? "Test authority" : "Test server";
    X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "O", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>(name), -1, -1, 0);
    const Certificate& signer = issuer == nullptr ? *this : *issuer;
    X509_set_issuer_name(x509, X509_get_subject_name(signer.x509_.get()));
    X509_EXTENSION* added = X509V3_EXT_conf_nid(nullptr, nullptr, extension, value);
    X509_add_ext(x509, added, -1);
    X509_EXTENSION_free(added);
    USHER_CHECK(X509_sign(x509, signer.key_.get(), EVP_sha256()) > 0);
  }

  std::shared_ptr<EVP_PKEY> key_{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
  std::shared_ptr<X509> x509_{X509_new(), X509_free};
};

}  // namespace usher::testing
