package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** WildFly 26, with the settings that it comes with but for its ports and users. */
final class WildFly extends AppServer {
  private final Path deployments;

  WildFly(Path folder, boolean hasAgent) throws IOException {
    super(folder, hasAgent);
    ProcessBuilder unpack =
        new ProcessBuilder(tool("jar").toString(), "xf", download("wildfly-dist.zip").toString());
    new Child(unpack.directory(folder.toFile())).finish();
    Path home = folder.resolve("wildfly-26.1.3.Final");
    deployments = home.resolve("standalone/deployments");
    Path settings = home.resolve("standalone/configuration");
    write(
        settings.resolve("standalone.xml"),
        new String(Files.readAllBytes(settings.resolve("standalone.xml")), UTF_8)
            .replace("scan-interval=\"5000\"", "scan-interval=\"200\" auto-deploy-zipped=\"false\"")
            .replace("digest-realm-name=\"ApplicationRealm\"", "plain-text=\"true\"")
            .replaceAll("(<socket-binding name=\"txn-[^\"]+\" port=)\"\\d+\"", "$1\"0\""));
    write(
        settings.resolve("application-users.properties"),
        String.format("#$REALM_NAME=ApplicationRealm$%nalice=%1$s%nbob=%1$s%n", PASSWORD));
    write(settings.resolve("application-roles.properties"), "alice=staff,manager\nbob=staff\n");
    start(
        "-Djboss.home.dir=" + home,
        "-Dlogging.configuration=" + settings.resolve("logging.properties").toUri(),
        "-Dorg.jboss.boot.log.file=" + folder.resolve("server.log"),
        "-Djava.net.preferIPv4Stack=true",
        "-jar",
        home.resolve("jboss-modules.jar"),
        "-mp",
        home.resolve("modules"),
        "org.jboss.as.standalone",
        "-Djboss.bind.address=127.0.0.1",
        "-Djboss.bind.address.management=127.0.0.1",
        "-Djboss.http.port=" + port,
        "-Djboss.https.port=" + Ports.free(),
        "-Djboss.management.http.port=" + Ports.free());
    process.awaitOutput("WFLYSRV002[56]");
  }

  @Override
  void deploy(Path archive) throws IOException {
    Files.copy(archive, marker(archive, ""));
    Files.createFile(marker(archive, ".dodeploy"));
    Wait.until(
        "the deployment",
        () ->
            Files.exists(marker(archive, ".deployed")) || Files.exists(marker(archive, ".failed")));
    assertThat(marker(archive, ".failed")).doesNotExist();
  }

  @Override
  void undeploy(Path archive) throws IOException {
    Files.delete(marker(archive, ".deployed"));
    Wait.until("the undeployment", () -> Files.deleteIfExists(marker(archive, ".undeployed")));
    Files.delete(marker(archive, ""));
  }

  private Path marker(Path archive, String ending) {
    return deployments.resolve(archive.getFileName() + ending);
  }
}
