package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.extras.other.Passing;
import io.github.mcpgraft.support.Http;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.IntStream;

/** Payara Micro 5, without its cluster, its database's port or its usage reports. */
final class Payara extends AppServer {
  private static final int FILTERS = 5;

  private int commands;

  Payara(Path folder, boolean hasAgent) throws IOException {
    super(folder, hasAgent);
    Path jar = download("payara-micro.jar");
    Path domain = folder.resolve("domain.xml");
    write(
        domain,
        new String(Archive.read(jar).files.get("MICRO-INF/domain/domain.xml"), UTF_8)
            .replace("<network-listener ", "<network-listener address=\"127.0.0.1\" ")
            .replace(
                "specific-configuration enabled=\"true\"",
                "specific-configuration enabled=\"false\"")
            // The threads on which Payara starts CDI keep their first class loader until they end.
            .replace("keep-alive-seconds=\"300\"", "keep-alive-seconds=\"1\"")
            .replace(";AUTO_SERVER=TRUE", ""));
    Path password = folder.resolve("password");
    write(password, "AS_ADMIN_USERPASSWORD=" + PASSWORD + "\n");
    Path users = folder.resolve("users");
    String add = "create-file-user --passwordfile=" + password + " --groups=";
    write(users, add + "staff:manager alice\n" + add + "staff bob\n");
    Path launcher = folder.resolve("launcher.jar");
    new Archive().add(PayaraLauncher.class).write(launcher);
    start(
        "-Djava.io.tmpdir=" + folder,
        "-cp",
        jar + File.pathSeparator + launcher,
        PayaraLauncher.class.getName(),
        "--nohazelcast",
        "--disablephonehome",
        "--domainconfig",
        domain,
        "--postbootcommandfile",
        users,
        "--port",
        port);
    process.awaitOutput("Done 0\\.");
    answerOnceWithoutUs();
  }

  /** Jersey keeps the first application for which it writes JSON, in a singleton. */
  private void answerOnceWithoutUs() throws IOException {
    Path plain =
        Archive.example().without("McpEntry", "WEB-INF/lib/").write(folder.resolve("plain.war"));
    deploy(plain);
    String login = Base64.getEncoder().encodeToString(("alice:" + PASSWORD).getBytes(UTF_8));
    Http page = Http.to("http://127.0.0.1:" + port + "/plain/api/purposes");
    assertThat(page.header("Authorization", "Basic " + login).get().body()).contains("Trade fair");
    undeploy(plain);
  }

  @Override
  void deploy(Path archive) {
    process.send("deploy " + archive).awaitOutput("Done " + ++commands + "\\.");
  }

  /**
   * Each HTTP thread keeps the filters of its last request, until as many others take their places.
   */
  @Override
  void reusePools() throws IOException {
    Path other = folder.resolve("other.war");
    if (!Files.exists(other)) {
      String filter =
          "<filter><filter-name>f#</filter-name><filter-class>%s</filter-class></filter>"
              + "<filter-mapping><filter-name>f#</filter-name><url-pattern>/*</url-pattern>"
              + "</filter-mapping>";
      StringBuilder web = new StringBuilder("<web-app version='3.1'>");
      for (int i = 0; i < FILTERS; i++) {
        web.append(String.format(filter, Passing.class.getName()).replace("#", "" + i));
      }
      Archive war = new Archive();
      war.files.put("WEB-INF/web.xml", web.append("</web-app>").toString().getBytes(UTF_8));
      deploy(war.add(Passing.class).write(other));
    }
    IntStream.range(0, 20).forEach(i -> Http.to("http://127.0.0.1:" + port + "/other/page").get());
  }

  @Override
  void undeploy(Path archive) {
    process.send("undeploy " + archive).awaitOutput("Done " + ++commands + "\\.");
  }
}
