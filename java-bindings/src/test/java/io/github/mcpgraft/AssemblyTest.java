package io.github.mcpgraft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.assemble.Assembler;
import io.github.mcpgraft.internal.call.Engine;
import io.github.mcpgraft.testing.InProcessClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the engine is told of what builders and annotations record. */
class AssemblyTest {
  private final McpServer.Builder builder = McpServer.sync(new InProcessClient()).noHostIdentity();
  private final RecordingEngine engine = new RecordingEngine();
  private final Assembler assembler = new Assembler(builder.spec);
  private final Catalogue catalogue = new Catalogue(assembler, engine);

  public static class Annotated {
    @Tool(
        description = "Counts.",
        destructive = true,
        scopes = "stock",
        maxConcurrent = 2,
        task = true)
    public int count(@ToolParam(name = "shelf") int shelf) {
      return shelf;
    }
  }

  public static class Plain {
    public int count(@ToolParam(name = "shelf") int shelf) {
      return shelf;
    }
  }

  @Test
  void annotationsAndABuilderGiveTheSameDefinition() {
    catalogue.addTools(new Annotated());
    Map<String, Object> annotated = engine.first("tools");
    catalogue.addTool(
        "count",
        new Plain(),
        "count",
        tool -> tool.description("Counts.").destructive().scopes("stock").maxConcurrent(2).task());
    Map<String, Object> built = engine.first("tools");

    assertThat(built.remove("operation")).isNotEqualTo(annotated.remove("operation"));
    assertThat(built).isEqualTo(annotated).containsEntry("task", "optional");
    assertThat(Json.asObject(built.get("policy")))
        .containsEntry("effect", "destructive")
        .containsEntry("maxConcurrent", 2);
  }

  @Test
  void whatABuilderSaysOverridesTheAnnotation() {
    catalogue.addTool(
        "count",
        new Annotated(),
        "count",
        tool -> tool.description("Adds up.").readOnly().noTask());

    assertThat(engine.first("tools"))
        .containsEntry("description", "Adds up.")
        .containsEntry("task", "never");
    assertThat(Json.asObject(engine.first("tools").get("policy")))
        .containsEntry("effect", "readOnly");
  }

  @Test
  void everyBadSettingIsReportedAndNothingIsAdded() {
    assertThatThrownBy(
            () ->
                catalogue.addTool(
                    "count",
                    new Plain(),
                    "count",
                    tool ->
                        tool.pageSize(0, 5)
                            .maxConcurrent(0)
                            .timeout(Duration.ZERO)
                            .aroundCall(null)
                            .mask("a", -1, 0)
                            .input("shelf", shelf -> shelf.size(3, 1).labels("odd"))))
        .hasMessageContainingAll(
            "pageSize needs",
            "maxConcurrent must",
            "timeout must",
            "aroundCall was given",
            "a mask cannot",
            "size(3, 1)",
            "labels takes pairs",
            "does not say what it changes");

    assertThat(engine.commands).containsExactly("check");
    assertThat(assembler.surface()).doesNotContain("count");
  }

  @Test
  void aResourceIsReadOnly() {
    catalogue.addResource(
        "note",
        "notes://1",
        (variables, context) -> "",
        resource -> resource.cacheFor(Duration.ofSeconds(2)));

    assertThat(engine.first("resources"))
        .containsEntry("uri", "notes://1")
        .containsEntry("cacheMillis", 2000);
    assertThat(assembler.surface()).contains("resource note: effect readOnly");
  }

  @Test
  void theSurfaceHoldsNothingThatDependsOnTheMachineOrOnOrder() {
    Assembler withUsers =
        new Assembler(McpServer.sync(new InProcessClient()).runAs(name -> null).spec);
    new Catalogue(withUsers, engine)
        .addTool(
            "count",
            new Plain(),
            "count",
            tool -> tool.destructive().requiresAuthority("admin").fixed("shelf", 1));

    assertThat(Json.asObject(engine.first("tools").get("policy"))).containsKey("precheck");
    assertThat(withUsers.surface())
        .isEqualTo(
            "server: guard identity RunAs\n"
                + "server: guard limits longWork false\n"
                + "tool count: effect destructive\n"
                + "tool count: guard authority admin\n"
                + "tool count: guard fixed shelf\n"
                + "tool count: output the value\n");
  }

  @Test
  void aFrozenSpecTakesNoSetting() {
    InputBuilder[] kept = new InputBuilder[1];
    catalogue.addTool(
        "count",
        new Plain(),
        "count",
        tool -> tool.readOnly().input("shelf", shelf -> kept[0] = shelf));

    assertThatThrownBy(() -> kept[0].max(3)).hasMessageContaining("would have no effect");
    assertThatThrownBy(() -> builder.allowWrites("alice"))
        .hasMessageContaining("would have no effect");
    assertThat(builder.spec.guard.has("writers")).isFalse();
  }

  private static final class RecordingEngine implements Engine {
    final List<String> commands = new ArrayList<>();
    private Map<String, Object> last;

    @Override
    public Object command(String name, Map<String, Object> arguments) {
      commands.add(name);
      last = Json.asObject(Json.read(Json.write(arguments)));
      return null;
    }

    @Override
    public void execute(Runnable task) {
      task.run();
    }

    Map<String, Object> first(String list) {
      return Json.<Map<String, Object>>asList(last.get(list)).get(0);
    }
  }
}
