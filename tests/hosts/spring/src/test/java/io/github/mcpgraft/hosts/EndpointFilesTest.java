package io.github.mcpgraft.hosts;

import static io.github.mcpgraft.support.FileTransfer.download;
import static io.github.mcpgraft.support.FileTransfer.link;
import static io.github.mcpgraft.support.FileTransfer.noise;
import static io.github.mcpgraft.support.FileTransfer.upload;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringUsers;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.security.Principal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.MultipartAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.util.StreamUtils;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.multipart.MultipartException;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.multipart.MultipartHttpServletRequest;

/** Endpoints that give and take files, behind a login and a check for CSRF. */
class EndpointFilesTest {
  private static Boot boot;
  private static Http alice;

  public static class Claim {
    private String title;
    private MultipartFile receipt;

    public String getTitle() {
      return title;
    }

    public void setTitle(String title) {
      this.title = title;
    }

    public MultipartFile getReceipt() {
      return receipt;
    }

    public void setReceipt(MultipartFile receipt) {
      this.receipt = receipt;
    }
  }

  public static class Label {
    public String text;
  }

  @RestController
  static class Papers {
    static String told(MultipartFile file) {
      return file == null
          ? "none"
          : file.getOriginalFilename() + " " + file.getContentType() + " " + file.getSize();
    }

    @PostMapping("/papers/echo")
    void echo(MultipartFile file, HttpServletResponse response) throws IOException {
      response.setContentType("application/pdf");
      StreamUtils.copy(file.getInputStream(), response.getOutputStream());
    }

    @PostMapping("/papers/several")
    String several(@RequestParam("files") List<MultipartFile> files, String note, Principal user) {
      return user.getName() + note + files.stream().map(Papers::told).collect(Collectors.toList());
    }

    @PostMapping(path = "/papers/claim", consumes = "multipart/form-data")
    String claim(Claim claim, @RequestPart(required = false) Label label) {
      return claim.getTitle() + " " + told(claim.getReceipt()) + (label == null ? "" : label.text);
    }

    @PostMapping("/papers/old")
    String old(MultipartHttpServletRequest request) {
      return told(request.getFile("upload"));
    }

    @PutMapping("/papers/raw")
    String raw(InputStream content, HttpServletRequest request) throws IOException {
      return request.getContentType() + " " + Arrays.hashCode(StreamUtils.copyToByteArray(content));
    }

    @GetMapping("/papers/export")
    void export(boolean fails, HttpServletResponse response) throws IOException {
      response.setContentType("text/csv;charset=GBK");
      response.setHeader("Content-Disposition", "attachment; filename=%E7%94%A8%E6%88%B7.csv");
      response
          .getWriter()
          .print(fails ? "{\"code\":500,\"msg\":\"No rows\"}" : "姓名,密码\n张三,5f4dcc3b\n");
    }
  }

  @RestControllerAdvice
  static class Errors {
    @ExceptionHandler
    Map<String, Object> tell(MultipartException failure) {
      Map<String, Object> reply = new HashMap<>();
      reply.put("code", 500);
      reply.put("msg", failure.getMessage());
      return reply;
    }
  }

  @EnableMcp
  @Import({Security.class, Papers.class, Errors.class})
  @ImportAutoConfiguration(MultipartAutoConfiguration.class)
  static class Application {
    @Bean
    McpConfigurer mcp(UserDetailsService users) {
      return mcp ->
          mcp.runAs(SpringUsers.from(users))
              .apiKey("alice", Accounts.keyOf("alice"))
              .apiKey("bob", Accounts.keyOf("bob"))
              .endpoint("echo", "POST /papers/echo", t -> t.readOnly())
              .endpoint("several", "POST /papers/several", t -> t.readOnly())
              .endpoint("claim", "POST /papers/claim", t -> t.readOnly())
              .endpoint("raw", "PUT /papers/raw", t -> t.readOnly())
              .endpoint("export", "GET /papers/export", t -> t.readOnly())
              .endpoint("shaped", "GET /papers/export", t -> t.readOnly().outputs("name"))
              .endpoint(
                  "old",
                  "POST /papers/old",
                  t -> t.readOnly().input("upload", i -> i.type(File.class)));
    }
  }

  @BeforeAll
  static void start() {
    boot = new Boot(Application.class);
    alice = boot.withKey("alice").header("MCP-Protocol-Version", "2025-06-18");
  }

  @AfterAll
  static void stop() {
    boot.close();
  }

  private static JsonObject call(Http caller, String tool, String singleQuoted) {
    return caller.call(tool, singleQuoted.replace('\'', '"')).json();
  }

  @Test
  void aFileGoesInAndComesOutWholeForItsCallerAlone() {
    for (int size : new int[] {1, 65_536, 900_000}) {
      String arguments = "{'file':'" + upload(alice, "a.bin", noise(size)) + "'}";
      JsonObject link = link(call(alice, "echo", arguments));
      assertThat(link).containsEntry("name", "echo.pdf").containsEntry("size", size);
      assertThat(download(link)).isEqualTo(noise(size));
      assertThat(Rpc.text(call(boot.withKey("bob"), "echo", arguments))).contains("no such file");
    }
    assertThat(Rpc.text(call(alice, "echo", "{}"))).contains("file is required");
  }

  @Test
  void theApplicationsOwnLimitHolds() {
    JsonObject reply =
        call(alice, "echo", "{'file':'" + upload(alice, "a.bin", noise(5_000_000)) + "'}");
    assertThat(Rpc.text(reply)).contains("larger than the application accepts");
  }

  @Test
  void eachWayOfTakingFilesGetsThem() {
    String csv = "'data:text/csv;name=%E7%94%A8%22%0D%0A.csv,abc'";
    String[][] rows = {
      {
        "several",
        "{'files':[" + csv + ",'data:,d'],'note':' 注\\r\\n--'}",
        "alice 注\r\n--[用%22.csv text/csv 3, upload.txt text/plain 1]"
      },
      {"several", "{'files':['data:,a,b'],'note':''}", "alice[upload.txt text/plain 3]"},
      {
        "claim",
        "{'title':'t','receipt':'data:,d','label':{'text':'!'}}",
        "t upload.txt text/plain 1!"
      },
      {"claim", "{'title':'t'}", "t none"},
      {"old", "{'upload':'data:,d'}", "upload.txt text/plain 1"},
      {
        "raw",
        "{'content':'data:image/png,abc'}",
        "image/png " + Arrays.hashCode("abc".getBytes(UTF_8))
      }
    };
    for (String[] row : rows) {
      assertThat(Rpc.text(call(alice, row[0], row[1]))).isEqualTo(row[2]);
    }
  }

  @Test
  void anExportIsDecodedAndItsColumnOfSecretsWithheld() throws IOException {
    JsonObject reply = call(alice, "export", "{'fails':false}");
    assertThat(Rpc.text(reply)).isEqualTo("姓名,密码\n张三,[withheld: secret]\n");
    assertThat(link(reply)).containsEntry("name", "用户.csv");
    assertThat(download(link(reply))).isEqualTo("姓名,密码\n张三,5f4dcc3b\n".getBytes("GBK"));
  }

  @Test
  void anErrorUnderAFilesHeadersIsAFailureAndNoFilePassesAnAllowList() {
    JsonObject failed = call(alice, "export", "{'fails':true}");
    assertThat(failed.getObject("result")).containsEntry("isError", true);
    assertThat(Rpc.text(failed)).contains("No rows");
    assertThat(call(alice, "shaped", "{'fails':false}").toString())
        .contains("isError=true")
        .doesNotContain("mcp-file");
  }
}
