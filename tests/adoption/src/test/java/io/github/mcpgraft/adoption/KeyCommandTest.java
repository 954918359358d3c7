package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shop.service.TeamService;

class KeyCommandTest {
  @TempDir Path folder;

  private Command key(Object... arguments) {
    List<Object> line =
        new ArrayList<>(Arrays.asList("key", arguments[0], "--file", folder.resolve("keys.json")));
    line.addAll(Arrays.asList(arguments).subList(1, arguments.length));
    return Command.run(line.toArray());
  }

  @Test
  void twoHundredKeysFromASpreadsheetWorkUntilRevoked() throws IOException {
    String rows =
        IntStream.range(0, 199).mapToObj(i -> " user" + i + " ;Sales\r\n\r\n").collect(joining());
    Path list =
        Files.write(
            folder.resolve("users.csv"),
            ("\ufeff" + rows + "user7\r\n\"张三\",x").getBytes(UTF_16LE));
    Map<String, String> keys = new HashMap<>();
    for (String line : key("add", "--from", list, "--scopes", "read,export").out.split("\n")) {
      keys.put(line.split("\t")[0], line.split("\t")[1]);
    }
    assertThat(new HashSet<>(keys.values())).hasSize(200);
    String second = key("add", "user7", "--note", "laptop").out.trim();
    assertThat(new String(Files.readAllBytes(folder.resolve("keys.json")), UTF_8))
        .doesNotContain(second, keys.get("张三"));
    String[] last = key("list").out.replaceFirst("(?s).*\n(?=.)", "").split("\t");
    assertThat(last).startsWith("user7").endsWith("laptop\n");

    try (Served served =
        new Served(
            0,
            mcp ->
                mcp.apiKeyFile(folder.resolve("keys.json"))
                    .readOnlyTools(new TeamService(), "getTeam"))) {
      Function<String, Integer> status =
          key -> served.client(key).call("getTeam", "{\"id\":1}").status();
      assertThat(Stream.of(second, keys.get("张三"), keys.get("user198")).map(status))
          .containsOnly(200);
      assertThat(key("revoke", "user198", "nobody").err).contains("nobody", "nothing was revoked");
      assertThat(key("revoke", "user7", "--id", last[1]).exitCode).isZero();
      Wait.until("the key is refused", () -> status.apply(second) == 401);
      assertThat(Stream.of(keys.get("user7"), keys.get("user198")).map(status)).containsOnly(200);
    }
  }

  @Test
  void aRefusalNamesItsCauseAndLeavesTheFileAlone() throws IOException {
    Path list =
        Files.write(folder.resolve("users.csv"), "User Name,Team\nalice,Sales".getBytes(UTF_8));
    assertThat(key("add", "--from", list).err).contains("looks like a heading");
    assertThat(key("add", "alice", "--expires", "31/01/2030").err).contains("2030-01-31");
    assertThat(folder.resolve("keys.json")).doesNotExist();
    Path broken = Files.write(folder.resolve("keys.json"), "{\"version\":1,\"ke".getBytes(UTF_8));
    assertThat(key("add", "alice").exitCode).isOne();
    assertThat(broken).hasContent("{\"version\":1,\"ke");
  }
}
