package usher.client.internal;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/**
 * Frames on one socket. One thread may read while another writes. Nothing here has a time limit:
 * any thread ends a wait with {@link #abort}.
 */
public final class Connection {

  private static final int MAX_WELCOME_BYTES = 4096;
  private static final int MAX_REPLY_BYTES = 64 << 20;
  private static final int BUFFER_BYTES = 64 << 10;
  private static final Pattern IP_ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}|.*:.*");
  private static final Integer DNS_NAME = 2;

  private final Socket socket = new Socket();
  private final AtomicReference<Exception> cause = new AtomicReference<>();
  private final byte[] prefix = new byte[4];
  private InputStream input;
  private OutputStream output;
  private boolean isGreeted;

  /** A context that trusts only the certificates of a PEM file. */
  public static SSLContext trusting(Path pem) throws IOException, GeneralSecurityException {
    KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
    roots.load(null, null);
    try (InputStream file = Files.newInputStream(pem)) {
      for (Certificate root : CertificateFactory.getInstance("X.509").generateCertificates(file)) {
        roots.setCertificateEntry("root-" + roots.size(), root);
      }
    }
    if (roots.size() == 0) {
      throw new IOException("it holds no certificate");
    }
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  /** Connects, inside TLS unless that is null. */
  public void open(Address address, SSLContext tls) throws IOException {
    socket.connect(new InetSocketAddress(address.host(), address.port()));
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    Socket stream = tls == null ? socket : secure(address, tls);
    input = new BufferedInputStream(stream.getInputStream(), BUFFER_BYTES);
    output = new BufferedOutputStream(stream.getOutputStream(), BUFFER_BYTES);
  }

  private Socket secure(Address address, SSLContext tls) throws IOException {
    SSLSocket secure = (SSLSocket) tls
      .getSocketFactory()
      .createSocket(socket, address.host(), address.port(), true);
    SSLParameters parameters = secure.getSSLParameters();
    // Without this, the JDK accepts a trusted certificate for any host.
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    secure.startHandshake();
    checkAltNames(address.host(), (X509Certificate) secure.getSession().getPeerCertificates()[0]);
    return secure;
  }

  /** Where a certificate has no DNS name the JDK takes its common name, which RFC 9525 forbids. */
  private static void checkAltNames(String host, X509Certificate certificate) throws IOException {
    if (IP_ADDRESS.matcher(host).matches()) {
      return;
    }
    try {
      var names = certificate.getSubjectAlternativeNames();
      if (names == null || names.stream().noneMatch(name -> name.get(0).equals(DNS_NAME))) {
        throw new SSLPeerUnverifiedException("its certificate has no subjectAltName for " + host);
      }
    } catch (CertificateParsingException unreadable) {
      throw new IOException("the names in its certificate cannot be read", unreadable);
    }
  }

  public void write(List<byte[]> frames) throws IOException {
    for (byte[] frame : frames) {
      output.write(frame);
    }
    output.flush();
  }

  /** The next frame, with its size prefix. */
  public byte[] read() throws IOException {
    fill(prefix, 0);
    long size = 4;
    for (int index = 0; index < 4; index++) {
      size += Byte.toUnsignedLong(prefix[index]) << (8 * index);
    }
    if (!isGreeted && size > MAX_WELCOME_BYTES) {
      throw new ProtocolException("it does not answer like an Usher server: check the port");
    }
    if (size > MAX_REPLY_BYTES) {
      throw new ProtocolException("a reply of " + size + " bytes is over the limit");
    }
    isGreeted = true;
    byte[] frame = new byte[(int) size];
    fill(frame, 4);
    return frame;
  }

  private void fill(byte[] bytes, int from) throws IOException {
    if (input.readNBytes(bytes, from, bytes.length - from) < bytes.length - from) {
      throw new EOFException("the connection closed");
    }
  }

  /** Ends the connection, and gives the first reason that any thread had for that. */
  public Exception abort(Exception reason) {
    cause.compareAndSet(null, reason);
    try {
      // The plain socket, since closing TLS would wait for a write that is stuck.
      socket.close();
    } catch (IOException error) {
      reason.addSuppressed(error);
    }
    return cause.get();
  }
}
