package io.github.mcpgraft.lifecycle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.mcpgraft.support.Rpc;
import java.util.Arrays;
import java.util.function.Supplier;

/** Requests that must be refused, and what the refusal must say. */
enum BadInput {
  MALFORMED(() -> "{\"jsonrpc\":\"2.0\",\"id\":1,", 400, "-32700"),
  NOT_UTF8(() -> Rpc.call(1, "echo", "{\"text\":\"\u00ff\"}"), 400, "-32700.*UTF-8"),
  WRONG_TYPE(() -> Rpc.call(1, "sleep", "{\"millis\":\"five\"}"), 200, "millis must be a whole"),
  UNKNOWN_TOOL(() -> Rpc.call(1, "ecko", "{}"), 200, "-32602.*ecko"),
  HUGE(() -> Rpc.call(1, "echo", "{\"text\":\"" + times('x', 100 << 20) + "\"}"), 413, "limit"),
  DEEP_UNCLOSED(() -> times('[', 100_000), 400, "-32700"),
  DEEP_ARGUMENT(
      () -> Rpc.call(1, "echo", "{\"text\":" + times('[', 100_000) + times(']', 100_000) + "}"),
      0,
      "(nest|deep|text must be)");

  /** Over HTTP; 0 where either layer may refuse it. */
  final int status;

  final String answer;
  private final Supplier<String> request;

  BadInput(Supplier<String> request, int status, String answer) {
    this.request = request;
    this.status = status;
    this.answer = "(?s).*" + answer + ".*";
  }

  byte[] bytes() {
    return request.get().getBytes(ISO_8859_1);
  }

  private static String times(char character, int count) {
    char[] characters = new char[count];
    Arrays.fill(characters, character);
    return new String(characters);
  }
}
