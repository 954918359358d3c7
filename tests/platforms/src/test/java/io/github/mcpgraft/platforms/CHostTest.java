package io.github.mcpgraft.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Rpc;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class CHostTest {
  @Test
  void theExampleServesAndValgrindFindsNothing(@TempDir Path folder) throws IOException {
    Path host = folder.resolve("adder");
    Child.start(
            Outside.program("cc"),
            "-std=c11",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-pthread",
            "-I" + Outside.file("rust/bridge/include"),
            Outside.file("rust/bridge/example/adder.c"),
            Probes.install(folder),
            "-Wl,-rpath," + folder,
            "-o",
            host)
        .finish();
    Child child =
        Child.start(
            Outside.program("valgrind"),
            "--error-exitcode=9",
            "--leak-check=full",
            "--errors-for-leak-kinds=definite,indirect",
            host);
    child.send(Rpc.initialize("2025-11-25")).send(Rpc.INITIALIZED);
    child.send(Rpc.call(1, "add", "{\"b\":\"-2\",\"a\":44}"));
    child.send(Rpc.call(2, "add", "{\"a\":2147483647,\"b\":2147483647}"));
    child.send(Rpc.call(3, "add", "{\"a\":1}"));
    Map<Integer, JsonObject> replies = new TreeMap<>();
    for (String line : child.finish().split("\n")) {
      replies.put(Rpc.parse(line).getInt("id"), Rpc.parse(line));
    }
    assertThat(replies).containsOnlyKeys(0, 1, 2, 3);
    assertThat(Rpc.text(replies.get(1))).isEqualTo("42");
    assertThat(Rpc.text(replies.get(2))).isEqualTo("4294967294");
    assertThat(Rpc.text(replies.get(3))).contains("b", "required");
  }
}
