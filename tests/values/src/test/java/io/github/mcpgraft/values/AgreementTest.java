package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.testing.InProcessClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Over generated classes and values: schema, checker, binder and renderer agree. */
class AgreementTest extends Served {
  private static final int BEANS = 25;
  private static final int SAMPLES = 6;
  private static final int BUDGET = 2000;
  private static final ObjectMapper EXACT =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
          .setNodeFactory(JsonNodeFactory.withExactBigDecimals(true));

  @TempDir Path directory;

  private void serveEchoes(Object host, int budget) {
    serve(
        b -> {
          b.maxResultBytes(budget);
          for (int i = 0; i < BEANS; i++) {
            b.readOnlyTools(host, "echo" + i)
                .tool("typed" + i, host, "echo" + i, t -> t.readOnly().structured());
          }
        });
  }

  private static String arguments(Object value) throws Exception {
    return EXACT.writeValueAsString(Collections.singletonMap("value", value));
  }

  private String text(String tool, String arguments) {
    InProcessClient.Result result = client.call(tool, arguments);
    assertThat(result.isError()).as("%s gave %s", arguments, result).isFalse();
    assertThat(result.text()).doesNotContain(GeneratedTypes.LEAK);
    return result.text();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void whatGoesInComesBackExactlyAndNothingElseDoes(long seed) throws Exception {
    GeneratedTypes types = new GeneratedTypes(seed, BEANS);
    Object host = Compiled.load(directory, "Host", types.source(), "-g").newInstance();
    serveEchoes(host, 1_000_000);

    for (int bean = 0; bean < BEANS; bean++) {
      JsonNode listed = listed("typed" + bean);
      assertThat(listed.toString()).doesNotContain("internalNote", "$ref");
      for (int i = 0; i < SAMPLES; i++) {
        Map<String, Object> value = types.sample(bean, 0);
        String sent = arguments(value);
        String back = text("echo" + bean, sent);
        // Printed by the same writer, equal texts mean equal digits and scales.
        assertThat(arguments(EXACT.readTree(back))).isEqualTo(sent);

        JsonNode structured = EXACT.readTree(text("typed" + bean, sent));
        assertFits(listed.get("outputSchema"), structured);
        assertThat(text("echo" + bean, arguments(structured))).isEqualTo(back);

        if (!sent.matches("(?s).*\"-?\\d{16,}\".*")) {
          // A long beyond 2^53 is sent as a string, which the checker takes and the schema does not
          // show.
          assertFits(listed.get("inputSchema"), EXACT.readTree(sent));
        }
        value.put("internalNote", "x");
        assertThat(client.call("echo" + bean, arguments(value)).isError()).isTrue();
      }
    }
  }

  @Test
  void aThousandToolsOverOneWebOfClassesAreAllServed() throws Exception {
    GeneratedTypes types = new GeneratedTypes(7, BEANS);
    Object host = Compiled.load(directory, "Host", types.source(), "-g").newInstance();
    serve(
        b -> {
          for (int i = 0; i < 1000; i++) {
            b.tool("tool" + i, host, "echo" + i % BEANS, ToolBuilder::readOnly);
          }
        });

    String sent = arguments(types.sample(999 % BEANS, 0));
    assertThat(client.listTools()).hasSize(1000);
    assertThat(arguments(EXACT.readTree(text("tool999", sent)))).isEqualTo(sent);
  }

  @ParameterizedTest
  @ValueSource(longs = {2, 5})
  void aResultThatIsCutAnywhereStillParsesAndFitsItsSchema(long seed) throws Exception {
    GeneratedTypes types = new GeneratedTypes(seed, BEANS);
    serveEchoes(Compiled.load(directory, "Host", types.source(), "-g").newInstance(), BUDGET);

    types.longestText = 600;
    int cut = 0;
    for (int bean = 0; bean < BEANS; bean++) {
      JsonNode schema = listed("typed" + bean).get("outputSchema");
      for (int i = 0; i < SAMPLES; i++) {
        String sent = arguments(types.sample(bean, -2));
        String text = text("typed" + bean, sent);
        assertThat(text.getBytes(StandardCharsets.UTF_8).length).isLessThanOrEqualTo(BUDGET);
        JsonNode result = EXACT.readTree(text);
        assertFits(schema, result);
        if (!result.has("_truncated")) {
          // Structured content only adds quotes, so one that claims to be whole is no shorter.
          assertThat(arguments(result).length()).isGreaterThanOrEqualTo(sent.length());
        }
        cut += result.has("_truncated") ? 1 : 0;
      }
    }
    assertThat(cut).isPositive();
  }
}
