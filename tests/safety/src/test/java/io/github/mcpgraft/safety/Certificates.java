package io.github.mcpgraft.safety;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Outside;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A private authority, and its certificate for localhost. */
final class Certificates {
  final Path authority;
  final Path certificate;
  final Path key;

  Certificates(Path folder) {
    authority = folder.resolve("authority.pem");
    certificate = folder.resolve("server.pem");
    key = folder.resolve("server.key");
    Path authorityKey = folder.resolve("authority.key");
    make(authority, authorityKey, "-subj", "/CN=Sample authority");
    make(
        certificate,
        key,
        "-subj",
        "/CN=localhost",
        "-CA",
        authority.toString(),
        "-CAkey",
        authorityKey.toString(),
        "-addext",
        "subjectAltName=DNS:localhost,IP:127.0.0.1",
        "-addext",
        "basicConstraints=CA:FALSE");
  }

  private static void make(Path certificate, Path key, String... options) {
    List<String> command =
        new ArrayList<>(
            Arrays.asList(Outside.program("openssl"), "req", "-x509", "-nodes", "-days", "2"));
    Collections.addAll(
        command, "-newkey", "rsa:2048", "-out", certificate.toString(), "-keyout", key.toString());
    Collections.addAll(command, options);
    Child.start(command).finish();
  }

  /** Runs one of this suite's scripts, trusting the authority. */
  Child node(String script, Object... arguments) {
    ProcessBuilder node =
        new ProcessBuilder(
            Outside.node(), Outside.file("tests/safety/src/test/node/" + script).toString());
    Arrays.stream(arguments).forEach(argument -> node.command().add(argument.toString()));
    node.environment().put("NODE_EXTRA_CA_CERTS", authority.toString());
    return new Child(node);
  }
}
