package io.github.mcpgraft.protocol;

import static io.github.mcpgraft.protocol.FilesTest.checksum;
import static io.github.mcpgraft.protocol.FilesTest.file;
import static io.github.mcpgraft.support.FileTransfer.createUpload;
import static io.github.mcpgraft.support.FileTransfer.download;
import static io.github.mcpgraft.support.FileTransfer.link;
import static io.github.mcpgraft.support.FileTransfer.noise;
import static io.github.mcpgraft.support.FileTransfer.put;
import static io.github.mcpgraft.support.FileTransfer.read;
import static io.github.mcpgraft.support.FileTransfer.upload;
import static io.github.mcpgraft.support.FileTransfer.urlOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.FileTransfer;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.support.Wait;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where files lie, for how long, and who else finds them. */
class FileKeepingTest {
  @TempDir Path folder;

  private static McpServer.Builder server() {
    return Archive.server(new HttpServerTransport(0));
  }

  private static Http as(String key, Http keyless) {
    return keyless.header("X-API-Key", key).header("MCP-Protocol-Version", "2025-06-18");
  }

  @Test
  void replicasWithOneFolderShareTheirFilesBehindAPrefix(@TempDir Path nginx) throws Exception {
    try (RunningServer first = new RunningServer(server().fileFolder(folder).publicPrefix("/gw"));
        RunningServer second = new RunningServer(server().fileFolder(folder).publicPrefix("/gw"));
        Nginx proxy = new Nginx(nginx, first.server.port(), second.server.port())) {
      // This nginx rewrites Host, and passes on the header that says what it was.
      String authority = URI.create(proxy.at("").url()).getAuthority();
      Http alice = as(Archive.ALICE, proxy.at("/mcp")).header("X-Forwarded-Host", authority);
      for (int round = 0; round < 2; round++) {
        String id = upload(alice, "a.bin", noise(200_000));
        assertThat(alice.call("checksum", file(id)).text()).isEqualTo(checksum(noise(200_000)));
        JsonObject link = link(alice.call("noise", "{\"size\":200000}").json());
        assertThat(urlOf(link)).startsWith("http://" + authority + "/gw/mcp/files/");
        assertThat(download(link)).isEqualTo(noise(200_000));
      }
    }
  }

  @Test
  void withoutOneFolderAReplicaSaysWhatIsNeeded() {
    try (RunningServer first = new RunningServer(server());
        RunningServer second = new RunningServer(server())) {
      String id = upload(first.client(Archive.ALICE), "a.bin", noise(10));
      assertThat(second.client(Archive.ALICE).call("checksum", file(id)).text())
          .contains("fileFolder");
    }
  }

  @Test
  void aFileExpiresAndLeavesNothing() {
    try (RunningServer server =
        new RunningServer(server().fileFolder(folder).keepFiles(Duration.ofMillis(200)))) {
      Http alice = as(Archive.ALICE, server.client());
      JsonObject link = link(alice.call("noise", "{\"size\":5000}").json());
      String awaited = createUpload(alice).getString("url");
      Wait.until("the folder is empty", () -> folder.toFile().list().length == 0);
      assertThat(Http.to(urlOf(link)).get().status()).isEqualTo(404);
      assertThat(put(awaited, noise(1)).status()).isEqualTo(404);
      assertThat(read(alice, link.getString("uri")).has("error")).isTrue();
    }
  }

  @Test
  void whatAStoppedReplicaLeftIsServedUntilItExpiresAndThenRemoved() throws Exception {
    String id;
    try (RunningServer lasting = new RunningServer(server().fileFolder(folder))) {
      id = upload(lasting.client(Archive.ALICE), "a.bin", noise(10));
    }
    Path left = Files.createDirectory(folder.resolve("0123456789abcdef0123456789abcdef"));
    String record =
        new String(Files.readAllBytes(folder.resolve(id.substring(9) + "/record.json")), "UTF-8");
    Files.write(
        left.resolve("record.json"),
        record.replaceAll("\"expires\":\\d+", "\"expires\":1").getBytes("UTF-8"));
    Path foreign = Files.createDirectory(folder.resolve("reports"));
    try (RunningServer next = new RunningServer(server().fileFolder(folder))) {
      createUpload(next.client(Archive.ALICE));
      Wait.until("the expired file is gone", () -> !Files.exists(left));
      assertThat(next.client(Archive.ALICE).call("checksum", file(id)).text())
          .isEqualTo(checksum(noise(10)));
      assertThat(foreign).exists();
    }
  }

  @Test
  void aCallerWhoFillsTheDiskLeavesRoomForAnother() {
    try (RunningServer server = new RunningServer(server().maxDiskBytes(1 << 20))) {
      Http alice = as(Archive.ALICE, server.client());
      link(alice.call("noise", "{\"size\":700000}").json());
      assertThat(alice.call("noise", "{\"size\":200000}").text())
          .contains("is full", "maxDiskBytes");
      assertThat(put(createUpload(alice).getString("url"), noise(200_000)).status()).isEqualTo(507);
      link(as(Archive.BOB, server.client()).call("noise", "{\"size\":200000}").json());
    }
  }

  @Test
  void anUploadTellsItsLimits() {
    McpServer.Builder builder = server().maxDiskBytes(1_000_000_000);
    builder.maxFileBytes(500_000_000).keepFiles(Duration.ofHours(1));
    try (RunningServer server = new RunningServer(builder)) {
      JsonObject upload = createUpload(server.client(Archive.ALICE));
      assertThat(upload.getLong("maxBytes")).isEqualTo(500_000_000);
      assertThat(upload.getString("next")).contains("60 minutes");
    }
  }

  @Test
  void aFolderThatCannotBeWrittenStopsRegistration() throws Exception {
    Path taken = Files.createFile(folder.resolve("a file"));
    assertThatThrownBy(() -> server().fileFolder(taken).register())
        .hasMessageContaining("fileFolder: cannot write");
  }

  @Test
  void aFileOfThreeTimesTheHeapPassesEachWay() throws Exception {
    int port = Ports.free();
    int size = 100_000_000;
    try (Child child =
        Jvm.main(Archive.class, port)
            .options("-Xmx32m", "-Djava.io.tmpdir=" + folder)
            .start()
            .awaitPort(port)) {
      Http alice = as(Archive.ALICE, Http.mcp(port));
      JsonObject link = link(alice.call("zeros", "{\"size\":" + size + "}").json());
      assertThat(read(alice, link.getString("uri")).toString()).contains("at most 32 MiB");
      JsonObject upload = createUpload(alice);
      HttpURLConnection put =
          (HttpURLConnection) URI.create(upload.getString("url")).toURL().openConnection();
      put.setRequestMethod("PUT");
      put.setDoOutput(true);
      put.setFixedLengthStreamingMode(size);
      FileTransfer.copy(URI.create(urlOf(link)).toURL().openStream(), put.getOutputStream());
      assertThat(put.getResponseCode()).isEqualTo(201);
      assertThat(alice.call("checksum", file(upload.getString("id"))).text())
          .isEqualTo(String.valueOf(new Archive().checksum(new Archive().zeros(size))));
    }
    assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith("mcp-graft-files-"));
  }

  @Test
  void onStdioAFileHasAPathInPlaceOfAUrl() throws Exception {
    try (Child child = Jvm.main(Archive.class).start()) {
      child.send(Rpc.initialize("2025-06-18")).readLine();
      JsonObject reply = Rpc.parse(child.send(Rpc.call(1, "noise", "{\"size\":5000}")).readLine());
      String sentence =
          reply.getObject("result").getArray("content").getObject(1).getString("text");
      assertThat(Paths.get(sentence.replaceAll(".* lies at ", ""))).hasBinaryContent(noise(5000));

      String request = Rpc.call(2, "create_upload", "{\"name\":\"a.pdf\"}");
      JsonObject upload = Rpc.parse(Rpc.text(Rpc.parse(child.send(request).readLine())));
      String describe = Rpc.call(3, "describe", "{\"files\":[\"" + upload.getString("id") + "\"]}");
      assertThat(child.send(describe).readLine()).contains("not been uploaded");
      Files.write(Paths.get(upload.getString("path")), noise(7));
      assertThat(child.send(describe).readLine()).contains("a.pdf application/pdf 7");
    }
  }
}
