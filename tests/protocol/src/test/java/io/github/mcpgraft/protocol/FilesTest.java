package io.github.mcpgraft.protocol;

import static io.github.mcpgraft.support.FileTransfer.createUpload;
import static io.github.mcpgraft.support.FileTransfer.download;
import static io.github.mcpgraft.support.FileTransfer.link;
import static io.github.mcpgraft.support.FileTransfer.noise;
import static io.github.mcpgraft.support.FileTransfer.put;
import static io.github.mcpgraft.support.FileTransfer.read;
import static io.github.mcpgraft.support.FileTransfer.upload;
import static io.github.mcpgraft.support.FileTransfer.urlOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.LocalTomcat;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.support.Wait;
import java.io.File;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.CRC32;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Downloads and uploads, the same on the own listener and in a container. */
class FilesTest {
  private static final int LIMIT = 1_000_000;

  static String checksum(byte[] bytes) {
    CRC32 sum = new CRC32();
    sum.update(bytes);
    return String.valueOf(sum.getValue());
  }

  static String file(String argument) {
    return "{\"file\":\"" + argument + "\"}";
  }

  @Nested
  class OnTheOwnListener extends OnEachMount {
    @Override
    Http start(Path directory) {
      RunningServer server = new RunningServer(server(new HttpServerTransport(0)));
      running = server;
      return server.client();
    }

    @Test
    void aPersonUploadsAndDownloadsInABrowser() {
      JsonObject upload = createUpload(alice);
      String page = "<script>document.title = 'ran'</script>";
      String url = urlOf(link(written("text/html", "attachment; filename=a.html", page, "UTF-8")));
      Path script = Outside.file("tests/protocol/src/test/node/files.mjs");
      assertThat(
              Child.start(
                      Outside.node(),
                      script,
                      Outside.program("chromium"),
                      upload.getString("url"),
                      url)
                  .finish())
          .contains("<b>季报's.csv has been uploaded", "saved a.html, still at \"Upload a file\"");
      assertThat(alice.call("describe", "{\"files\":[\"" + upload.getString("id") + "\"]}").text())
          .isEqualTo("<b>季报's.csv text/csv 3");
    }

    @Test
    void theOfficialClientTakesTheLink() {
      JsonObject report =
          RealClient.TYPESCRIPT_1.call(
              alice.url(), "noise", "{\"size\":5000}", "X-API-Key", Archive.ALICE);
      assertThat(download(link(report))).isEqualTo(noise(5000));
    }
  }

  @Nested
  class InTomcat extends OnEachMount {
    @Override
    Http start(Path directory) throws Exception {
      ServletServerTransport transport = new ServletServerTransport();
      server(transport).register();
      Tomcat tomcat = LocalTomcat.in(directory);
      LocalTomcat.mount(tomcat.addContext("/shop", null), transport);
      tomcat.start();
      running =
          () -> {
            tomcat.stop();
            tomcat.destroy();
          };
      return Http.mcp(tomcat.getConnector().getLocalPort()).at("/shop/mcp");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class OnEachMount {
    final List<String> audited = new CopyOnWriteArrayList<>();
    AutoCloseable running;
    Http alice;
    Http bob;

    abstract Http start(Path directory) throws Exception;

    McpServer.Builder server(ServerTransport transport) {
      return Archive.server(transport)
          .maxFileBytes(LIMIT)
          .fileCharset("GBK")
          .auditSink(audited::add);
    }

    @BeforeAll
    void startServer(@TempDir Path directory) throws Exception {
      Http keyless = start(directory).header("MCP-Protocol-Version", "2025-06-18");
      alice = keyless.header("X-API-Key", Archive.ALICE);
      bob = keyless.header("X-API-Key", Archive.BOB);
    }

    @AfterAll
    void stopServer() throws Exception {
      running.close();
    }

    JsonObject written(String type, String disposition, String text, String charset) {
      JsonObject arguments =
          JsonObject.builder()
              .value("type", type)
              .value("disposition", disposition)
              .value("text", text)
              .value("charset", charset)
              .done();
      return alice.call("written", JsonWriter.string(arguments)).json();
    }

    JsonObject contents(JsonObject link) {
      return read(alice, link.getString("uri"))
          .getObject("result")
          .getArray("contents")
          .getObject(0);
    }

    @Test
    void bytesOfEverySizeComeThroughTheLinkAndTheUrl() {
      for (int size : new int[] {0, 1, 65_535, 65_536, 65_537, 131_072, 131_073, LIMIT}) {
        for (String tool : new String[] {"noise", "export"}) {
          JsonObject reply = alice.call(tool, "{\"size\":" + size + "}").json();
          if (size == 0 && tool.equals("export")) {
            assertThat(Rpc.text(reply)).contains("returns no value");
            continue;
          }
          JsonObject link = link(reply);
          assertThat(link.getInt("size")).isEqualTo(size);
          assertThat(link.getString("name"))
              .isEqualTo(tool.equals("noise") ? "noise.bin" : "export.pdf");
          assertThat(download(link)).isEqualTo(noise(size));
          assertThat(Base64.getDecoder().decode(contents(link).getString("blob")))
              .isEqualTo(noise(size));
        }
      }
    }

    @Test
    void bytesOfEverySizeArriveWhole() {
      for (int size : new int[] {0, 1, 65_536, 65_537, 131_072, 131_073, LIMIT}) {
        String id = upload(alice, "a.bin", noise(size));
        assertThat(alice.call("checksum", file(id)).text()).isEqualTo(checksum(noise(size)));
      }
    }

    @Test
    void aFewBytesAreShownAsBase64Too() {
      assertThat(alice.call("noise", "{\"size\":16}").text())
          .isEqualTo('"' + Base64.getEncoder().encodeToString(noise(16)) + '"');
    }

    @Test
    void aStoredFileKeepsItsNameAndHidesItsFolder(@TempDir Path folder) throws Exception {
      Path stored = Files.write(folder.resolve("prices.csv"), "a,1\n".getBytes(UTF_8));
      String arguments =
          JsonWriter.string(JsonObject.builder().value("path", stored.toString()).done());
      JsonObject reply = alice.call("stored", arguments).json();
      assertThat(link(reply))
          .containsEntry("name", "prices.csv")
          .containsEntry("mimeType", "text/csv");
      assertThat(Rpc.text(reply)).isEqualTo("a,1\n");
      assertThat(reply.toString()).doesNotContain(folder.toString());
      Files.delete(stored);
      assertThat(alice.call("stored", arguments).text()).contains("does not exist");
    }

    @Test
    void textIsDecodedAndLosesItsSecretsForTheModelAlone() throws Exception {
      String text = "张三," + Archive.HASH;
      String name = new String("用户.csv".getBytes("GBK"), ISO_8859_1);
      JsonObject reply =
          written("text/csv; charset=GBK", "attachment;filename=" + name, text, "GBK");
      assertThat(Rpc.text(reply)).isEqualTo("张三,[withheld: bcrypt hash]");
      assertThat(contents(link(reply)).getString("text")).isEqualTo(Rpc.text(reply));
      assertThat(link(reply).getString("name")).isEqualTo("用户.csv");
      assertThat(download(link(reply))).isEqualTo(text.getBytes("GBK"));
      assertThat(Http.to(urlOf(link(reply))).get().header("Content-Type"))
          .isEqualTo("text/csv;charset=GBK");

      JsonObject mislabelled = link(written("application/vnd.ms-excel", "", text, "GBK"));
      assertThat(
              new String(
                  Base64.getDecoder().decode(contents(mislabelled).getString("blob")), "GBK"))
          .isEqualTo("张三,[withheld: bcrypt hash]");
    }

    @Test
    void textThatIsNoAttachmentStaysTheResult() {
      JsonObject reply = written("text/plain;charset=GBK", "", "张三", "GBK");
      assertThat(reply.getObject("result").getArray("content")).hasSize(1);
      assertThat(Rpc.text(reply)).isEqualTo("张三");
    }

    @Test
    void theUsualCharsetServesWhereNoneIsNamed() {
      JsonObject reply =
          written("application/vnd.ms-excel", "attachment;filename=%D0%D5%C3%FB.csv", "张三", "GBK");
      assertThat(Rpc.text(reply)).isEqualTo("张三");
      assertThat(link(reply).getString("name")).isEqualTo("姓名.csv");
    }

    @Test
    void aFileThatWasWrittenTakesThePlaceOfTheResult() {
      JsonObject rows = alice.call("rows", "{}").json();
      assertThat(Rpc.text(rows)).isEqualTo("a,b\n");
      assertThat(link(rows)).containsEntry("name", "rows.txt");
      String zipped = "{\"header\":\"Content-Encoding\",\"value\":\"gzip\"}";
      assertThat(link(alice.call("headed", zipped).json())).containsEntry("name", "a.csv.gz");
      assertThat(alice.call("headed", "{\"header\":\"Content-Length\",\"value\":\"5\"}").text())
          .contains("broke off after 3 of 5 bytes");
    }

    @Test
    void aPageIsSavedAndNeverShown() {
      for (String type : new String[] {"text/html", "image/svg+xml", "text/javascript"}) {
        JsonObject link =
            link(written(type, "attachment; filename=\"../a\\\"b\r\nX: y.html\"", "<p>", "UTF-8"));
        assertThat(link).containsEntry("mimeType", type).containsEntry("name", "a\"bX: y.html");
        HttpReply reply = Http.to(urlOf(link)).get();
        assertThat(reply.header("Content-Type")).isEqualTo("application/octet-stream");
        assertThat(reply.header("Content-Disposition"))
            .startsWith("attachment; filename=\"a_bX__y.html\";");
        assertThat(reply.header("Content-Security-Policy")).contains("sandbox");
        assertThat(reply.header("X-Content-Type-Options")).isEqualTo("nosniff");
      }
    }

    @Test
    void aFileNeverReachesAnotherCaller() {
      JsonObject link = link(alice.call("noise", "{\"size\":5000}").json());
      for (String id : new String[] {link.getString("uri"), upload(alice, "a.bin", noise(5000))}) {
        assertThat(read(bob, id).getObject("error").getString("message")).contains("no such file");
        assertThat(bob.call("checksum", file(id)).text()).contains("no such file");
        assertThat(alice.call("checksum", file(id)).text()).isEqualTo(checksum(noise(5000)));
        assertThat(Http.to(alice.url() + "/files/" + id.substring(9)).get().status())
            .isEqualTo(404);
      }
      assertThat(Http.to(urlOf(link)).header("X-API-Key", Archive.BOB).get().status())
          .isEqualTo(404);
      assertThat(Http.to(urlOf(link)).header("X-API-Key", Archive.ALICE).get().status())
          .isEqualTo(200);
    }

    @Test
    void anUploadsUrlTakesOneFileAndGivesNone() {
      JsonObject upload = createUpload(alice);
      String url = upload.getString("url");
      assertThat(alice.call("checksum", file(upload.getString("id"))).text())
          .contains("not been uploaded");
      assertThat(Http.to(url).get().body()).contains("<input type=\"file\"");
      assertThat(Http.to(url).post("x").body()).contains("with PUT");
      assertThat(put(url + "first.txt", noise(10)).status()).isEqualTo(201);
      assertThat(put(url, noise(20)).status()).isEqualTo(410);
      assertThat(Http.to(url).get().status()).isEqualTo(410);
      assertThat(alice.call("checksum", file(upload.getString("id"))).text())
          .isEqualTo(checksum(noise(10)));
    }

    @Test
    void anUploadThatBreaksOffCanBeSentAgain() throws Exception {
      JsonObject upload = createUpload(alice);
      String url = upload.getString("url");
      try (Socket socket = Http.to(url).header("Content-Length", "900000").open("PUT")) {
        socket.getOutputStream().write(noise(400_000));
      }
      assertThat(alice.call("checksum", file(upload.getString("id"))).text())
          .contains("not been uploaded");
      Wait.until("the URL is free", () -> put(url, noise(10)).status() == 201);
      assertThat(alice.call("checksum", file(upload.getString("id"))).text())
          .isEqualTo(checksum(noise(10)));
    }

    @Test
    void pastTheLimitTheRefusalWaitsForNoMoreBytes() throws Exception {
      Http url = Http.to(createUpload(alice).getString("url"));
      try (Socket socket = url.header("Content-Length", "1000001").open("PUT")) {
        HttpReply reply = new HttpReply(socket);
        assertThat(reply.status()).isEqualTo(413);
        assertThat(reply.body()).contains("1000000 bytes", "maxFileBytes");
      }
      try (Socket socket = url.header("Transfer-Encoding", "chunked").open("PUT")) {
        socket.getOutputStream().write("7fffffff\r\n".getBytes(UTF_8));
        socket.getOutputStream().write(noise(LIMIT + 250_000));
        assertThat(new HttpReply(socket).status()).isEqualTo(413);
      }
      assertThat(alice.call("zeros", "{\"size\":-1}").text())
          .contains("The method ran", "maxFileBytes");
      assertThat(alice.call("export", "{\"size\":2000000}").text()).contains("maxFileBytes");
    }

    @Test
    void aFileInputTakesDataUrlsAndIdsButNoPath() {
      String id = upload(alice, "%E7%94%A8%E6%88%B7.csv", noise(3));
      String files =
          "{\"files\":[\""
              + id
              + "\",\"data:application/pdf;base64,AAAA\",\"data:;name=a.txt,a%20b\"]}";
      assertThat(alice.call("describe", files).text())
          .isEqualTo("用户.csv text/csv 3, upload.pdf application/pdf 3, a.txt text/plain 3");
      assertThat(alice.call("checksum", file("report.xlsx")).text())
          .contains("create_upload", "reads no path");
      assertThat(alice.call("checksum", file("data:;base64,*")).text()).contains("not Base64");
    }

    @Test
    void aMethodGetsItsOwnCopyWhichEndsWithTheCall() {
      String id = upload(alice, "a%20b.bin", noise(70_000));
      String[] told = alice.call("spoil", file(id)).text().split(" ", 2);
      assertThat(told[0]).isEqualTo("70000");
      assertThat(new File(told[1])).hasName("a b.bin").doesNotExist();
      assertThat(alice.call("checksum", file(id)).text()).isEqualTo(checksum(noise(70_000)));
    }

    @Test
    void theAuditRecordHasEachTransferButNoUrl() throws Exception {
      JsonObject link = link(written("a/b", "attachment;filename=c", "", "UTF-8"));
      download(link);
      assertThat(alice.call("checksum", file(urlOf(link))).text()).isEqualTo("0");
      String id = upload(alice, "a.bin", noise(1));
      Wait.until(
          "the upload is recorded",
          () -> audited.toString().contains("\"upload\",\"name\":\"" + id));
      assertThat(audited.toString())
          .contains("\"download\",\"name\":\"" + link.getString("uri"))
          .contains("/files/[redacted]")
          .doesNotContainPattern("/files/[^\\[]");
    }

    @Test
    void theUrlIsTheOneThatTheClientSees() {
      Http proxied =
          alice.header("X-Forwarded-Proto", "https").header("X-Forwarded-Host", "shop.example");
      assertThat(createUpload(proxied).getString("url"))
          .matches("https://shop.example(/shop)?/mcp/files/.{22}/");
    }
  }
}
