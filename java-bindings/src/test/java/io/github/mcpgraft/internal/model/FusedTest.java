package io.github.mcpgraft.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolParam;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A class in much use is bound and written another way, which must give the same answers. */
class FusedTest {
  private static final String TOKEN = "ldap://admin:hunter2@directory";

  public static class Parcel {
    public String name;
    public int weight;
    public String note;
    public String password;
    public List<Parcel> inside;
    public String town;
  }

  public static class Depot {
    @Tool(description = "Gives them back", readOnly = true)
    public List<Parcel> echo(@ToolParam(name = "parcels") List<Parcel> parcels) {
      parcels.forEach(parcel -> parcel.password = "letmein");
      return parcels;
    }
  }

  private final Random random = new Random(16);

  private String text() {
    String piece = Arrays.asList("a", "包", "\\\"", "word ").get(random.nextInt(4));
    String many =
        String.join("", Collections.nCopies(random.nextInt(1 << random.nextInt(9)), piece));
    return "\"" + (random.nextInt(9) == 0 ? many + " " + TOKEN : many) + "\"";
  }

  private String parcels(int depth) {
    List<String> parcels = new ArrayList<>();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      List<String> members = new ArrayList<>();
      members.add("\"name\":" + text());
      members.add("\"weight\":" + random.nextInt());
      members.add("\"note\":" + text());
      members.add("\"inside\":" + (depth > 0 ? parcels(depth - 1) : "[]"));
      members.add("\"town\":" + text());
      members.removeIf(member -> random.nextInt(4) == 0);
      if (random.nextBoolean()) {
        Collections.shuffle(members, random);
      }
      parcels.add("{" + String.join(",", members) + "}");
    }
    return "[" + String.join(",", parcels) + "]";
  }

  private static List<String> answers(InProcessClient client, List<String> inputs) {
    return inputs.stream()
        .map(parcels -> client.call("echo", "{\"parcels\":" + parcels + "}").toString())
        .collect(Collectors.toList());
  }

  @Test
  void answersStayTheSameAlsoWhereTheyAreCut() {
    List<String> inputs = new ArrayList<>();
    while (inputs.size() < 150) {
      inputs.add(parcels(2));
    }
    assertThat(String.join("", inputs).split("\\{")).hasSizeLessThan(Fused.AFTER);
    InProcessClient client = new InProcessClient();
    try (McpServer server =
        McpServer.sync(client)
            .allowAnonymous()
            .noHostIdentity()
            .maxResultBytes(2000)
            .tools(new Depot())
            .register()) {
      server.start();
      List<String> plain = answers(client, inputs);
      String fifty = "[" + String.join(",", Collections.nCopies(50, "{\"inside\":[{}]}")) + "]";
      answers(client, Collections.nCopies(Fused.AFTER / 10, fifty));

      assertThat(answers(client, inputs)).isEqualTo(plain);
      assertThat(String.join("", plain))
          .contains("properties", "characters", "items", "[withheld: password]")
          .doesNotContain("hunter2", "letmein", "\"isError\":true");
    }
  }
}
