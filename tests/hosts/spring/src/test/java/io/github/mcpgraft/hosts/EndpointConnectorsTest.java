package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Rpc;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.KeyStore;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.web.embedded.undertow.UndertowServletWebServerFactory;
import org.springframework.boot.web.servlet.server.ServletWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.util.StreamUtils;

/** Endpoints in Undertow, and in a container that speaks only HTTPS. */
class EndpointConnectorsTest {
  private static final String PASSWORD = "sample-password";
  private static Path keys;
  private static SSLContext trusting;

  @Import({Library.class, LibraryEntry.class})
  static class OnTomcat {}

  @Import(OnTomcat.class)
  static class OnUndertow {
    @Bean
    UndertowServletWebServerFactory undertow() {
      return new UndertowServletWebServerFactory();
    }
  }

  @BeforeAll
  static void makeCertificate(@TempDir Path folder) throws Exception {
    keys = folder.resolve("keys.p12");
    Child.start(
            Paths.get(System.getProperty("java.home"), "bin", "keytool"),
            "-genkeypair",
            "-keyalg",
            "RSA",
            "-dname",
            "CN=shop",
            "-ext",
            "san=ip:127.0.0.1",
            "-storetype",
            "PKCS12",
            "-keystore",
            keys,
            "-storepass",
            PASSWORD)
        .finish();
    KeyStore store = KeyStore.getInstance("PKCS12");
    try (InputStream file = Files.newInputStream(keys)) {
      store.load(file, PASSWORD.toCharArray());
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    trusting = SSLContext.getInstance("TLS");
    trusting.init(null, trust.getTrustManagers(), null);
  }

  @ParameterizedTest
  @CsvSource({"Tomcat, https", "Undertow, http", "Undertow, https"})
  void eachCallerMeetsTheApplicationsRules(String container, String scheme) throws Exception {
    try (Boot boot =
        new Boot(
            container.equals("Tomcat") ? OnTomcat.class : OnUndertow.class,
            "server.ssl.enabled=" + scheme.equals("https"),
            "server.ssl.key-store=" + keys,
            "server.ssl.key-store-password=" + PASSWORD)) {
      assertThat(boot.context.getBean(ServletWebServerFactory.class).toString())
          .contains(container);
      URL url = new URL(boot.mcp.url().replace("http", scheme));
      Library.Books books = boot.context.getBean(Library.Books.class);
      books.reset();
      assertThat(call(url, "bob", "caller", "{}")).startsWith("bob 127.0.0.1 " + scheme + " ");
      assertThat(call(url, "bob", "admin", "{}")).contains("HTTP status 403");
      assertThat(call(url, "alice", "get_book", "{\"id\":1}"))
          .contains("Volume 1")
          .doesNotContain("sample-secret");
      call(url, "alice", "add_note", "{\"id\":1,\"text\":\"<b>x\"}");
      assertThat(books.reset()).containsExactly("alice noted 1 x");
    }
  }

  private static String call(URL url, String user, String tool, String arguments) throws Exception {
    HttpURLConnection connection = (HttpURLConnection) url.openConnection();
    if (connection instanceof HttpsURLConnection) {
      ((HttpsURLConnection) connection).setSSLSocketFactory(trusting.getSocketFactory());
    }
    connection.setRequestProperty("X-API-Key", Accounts.keyOf(user));
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setRequestProperty("Accept", "application/json");
    connection.setDoOutput(true);
    connection.getOutputStream().write(Rpc.call(1, tool, arguments).getBytes(UTF_8));
    try (InputStream reply = connection.getInputStream()) {
      return Rpc.text(Rpc.parse(StreamUtils.copyToString(reply, UTF_8)));
    }
  }
}
