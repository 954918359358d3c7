package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/** Payara Micro 5, without its cluster, its database's port or its usage reports. */
final class Payara extends AppServer {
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
  }

  @Override
  void deploy(Path archive) {
    process.send("deploy " + archive).awaitOutput("Done " + ++commands + "\\.");
  }

  @Override
  void undeploy(Path archive) {
    process.send("undeploy " + archive).awaitOutput("Done " + ++commands + "\\.");
  }
}
