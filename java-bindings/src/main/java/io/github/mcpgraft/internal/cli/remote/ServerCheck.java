package io.github.mcpgraft.internal.cli.remote;

import io.github.mcpgraft.internal.Json;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Goes through what a client does with a running server, short of calling a tool. */
final class ServerCheck {
  private static final int PATIENCE_MILLIS = 10_000;
  private static final int MAX_PAGES = 1000;
  private static final Map<String, Object> HELLO =
      Json.object(
          "protocolVersion", "2025-11-25",
          "capabilities", Json.object(),
          "clientInfo", Json.object("name", "mcp-graft-doctor", "version", "1"));

  private final URI url;
  private final Findings findings;
  private final Remote remote;
  private final boolean hasCredentials;
  private String name = "service";
  private int lastId;

  ServerCheck(URI url, Map<String, String> credentials, Findings findings) {
    this.url = url;
    this.findings = findings;
    remote = new Remote(url, credentials, PATIENCE_MILLIS);
    hasCredentials = !credentials.isEmpty() || url.getRawQuery() != null;
  }

  /** The server's name, fit for a client's configuration. */
  String name() {
    return name;
  }

  /** Returns whether a client could connect. */
  boolean run() {
    String subject = "handshake";
    try {
      shakeHands();
      subject = "access";
      checkAccess();
      subject = "identity";
      checkIdentity();
      subject = "tools";
      checkTools();
      subject = "streaming";
      checkStreaming();
      return true;
    } catch (Refused refused) {
      findings.fail(subject, refused.getMessage());
    } catch (IOException failure) {
      findings.fail(subject, remote.explain(failure));
    } finally {
      remote.endSession();
    }
    return false;
  }

  private void shakeHands() throws IOException {
    Object reply = request(remote, "initialize", HELLO);
    remote.agree(reply);
    String told = Messages.printable(Messages.at(reply, "result", "serverInfo", "name"));
    String usable = told.replaceAll("[^\\w-]+", "-").replaceAll("^-+|-+$", "");
    name = usable.isEmpty() ? name : usable;
    byte[] ready = Json.write(Json.object("jsonrpc", "2.0", "method", "notifications/initialized"));
    try (Answer answer = remote.post(remote.open("POST", Collections.emptyMap()), ready)) {
      if (answer.status != 202) {
        throw new Refused("A notification must get 202, but got " + answer.explain(answer.next()));
      }
    }
    Object revision = Messages.at(reply, "result", "protocolVersion");
    findings.ok("handshake", told + " speaks revision " + Messages.printable(revision) + ".");
  }

  private void checkAccess() throws IOException {
    Remote stranger =
        new Remote(URI.create(Remote.withoutQuery(url)), Collections.emptyMap(), PATIENCE_MILLIS);
    try {
      request(stranger, "initialize", HELLO);
      stranger.endSession();
      findings.warn("access", "Whoever can reach this URL is served without a key.");
    } catch (Refused refused) {
      if (refused.status == 401) {
        findings.ok("access", "The credentials are accepted, and a request without any gets 401.");
      } else {
        findings.warn(
            "access", "Without a key clients expect 401, but get " + refused.getMessage());
      }
    }
    boolean local = url.getRawAuthority().matches("(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?");
    if (hasCredentials && !local && url.getScheme().equalsIgnoreCase("http")) {
      findings.warn("access", "The key crosses the network in the clear. Use https.");
    }
  }

  /** Has the server load the caller's user, as it would for a call. */
  private void checkIdentity() throws IOException {
    Object result;
    try {
      result = Messages.at(request(remote, "mcp-graft/identity", Json.object()), "result");
    } catch (Refused unknownMethod) {
      // Any other make of server, or an older one of ours.
      return;
    }
    Map<String, Object> identity = Messages.object(Messages.at(result, "identity"));
    String caller = "The caller " + Messages.at(result, "caller");
    if (identity.containsKey("failure")) {
      findings.fail("identity", Messages.printable(identity.get("failure")));
    } else if (identity.containsKey("user")) {
      String details =
          identity.containsKey("principal")
              ? " (principal "
                  + identity.get("principal")
                  + ", "
                  + identity.get("authorities")
                  + " granted authorities)"
              : "";
      findings.ok(
          "identity",
          Messages.printable(caller + " runs as the user " + identity.get("user") + details + "."));
    } else if (Messages.at(result, "identity") != null) {
      findings.ok(
          "identity",
          Messages.printable(caller + " is admitted, and the server loads no user for it."));
    }
  }

  private void checkTools() throws IOException {
    List<Object> tools = new ArrayList<>();
    Object cursor = null;
    int pages = 0;
    do {
      Object page =
          Messages.at(request(remote, "tools/list", Json.object("cursor", cursor)), "result");
      tools.addAll(Messages.list(Messages.at(page, "tools")));
      cursor = Messages.at(page, "nextCursor");
      if (++pages > MAX_PAGES) {
        throw new Refused("The list of tools does not end after " + MAX_PAGES + " pages.");
      }
    } while (cursor != null);
    List<String> faults = new SchemaLint(name).check(tools);
    faults.forEach(fault -> findings.warn("tools", Messages.printable(fault)));
    findings.ok(
        "tools",
        tools.size()
            + " listed, in "
            + Json.write(tools).length
            + " bytes"
            + (faults.isEmpty() ? "; nothing that a known client rejects." : "."));
  }

  /** A stream's first event is sent at once, so only something in between can hold it back. */
  private void checkStreaming() throws IOException {
    try (Answer answer = remote.listen(null)) {
      if (!answer.isStream()) {
        findings.warn(
            "streaming",
            "No stream opens (HTTP " + answer.status + "), so clients get no change notices.");
      } else if (answer.next() == null) {
        findings.fail(
            "streaming", "The stream ended before its first event. Check the proxy's time-outs.");
      } else {
        findings.ok("streaming", "Events arrive at once.");
      }
    } catch (SocketTimeoutException silent) {
      findings.fail(
          "streaming",
          "No event came within "
              + PATIENCE_MILLIS / 1000
              + " seconds, so a proxy or filter buffers replies, and progress and confirmations"
              + " will hang. In nginx set proxy_buffering off, and do not compress text/event-stream.");
    }
  }

  private Object request(Remote server, String method, Object params) throws IOException {
    int id = ++lastId;
    byte[] body =
        Json.write(Json.object("jsonrpc", "2.0", "id", id, "method", method, "params", params));
    try (Answer answer = server.post(server.open("POST", Collections.emptyMap()), body)) {
      byte[] message = answer.next();
      while (message != null
          && answer.isStream()
          && !Messages.answers(Messages.parse(message), id)) {
        message = answer.next();
      }
      Object reply = message == null ? null : Messages.parse(message);
      if (Messages.answers(reply, id) && Messages.at(reply, "result") != null) {
        return reply;
      }
      String error = Messages.text(reply, "error", "message");
      Refused refused =
          new Refused(
              answer.status == 200 && Messages.answers(reply, id)
                  ? method + " failed: " + Messages.printable(error)
                  : answer.explain(message));
      refused.status = answer.status;
      throw refused;
    }
  }

  /** The server answered, but not as asked. */
  private static final class Refused extends IOException {
    private static final long serialVersionUID = 1L;

    private int status;

    Refused(String reason) {
      super(reason);
    }
  }
}
