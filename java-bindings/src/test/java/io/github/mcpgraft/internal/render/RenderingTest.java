package io.github.mcpgraft.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.internal.bind.OneTool;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RenderingTest {
  public static class User {
    public String name = "ann";
    public String phone = "13800138000";
    public int status = 1;
    public String password = "hunter2";
    public User boss;
  }

  static class Directory {
    final User user = new User();

    public User user() {
      return user;
    }

    public Optional<User> maybe() {
      return Optional.of(user);
    }

    public Map<String, Object> row() {
      return Collections.singletonMap("PASSWORD", user.password);
    }

    public List<Integer> numbers() {
      return Arrays.asList(1, 2, 3, 4, 5);
    }
  }

  private final Directory directory = new Directory();

  private String rendered(String method, Consumer<ToolBuilder> settings) {
    String text = OneTool.call(directory, method, settings, "{}");
    assertThat(text).doesNotStartWith("failed");
    return text;
  }

  @ParameterizedTest
  @ValueSource(strings = {"user", "maybe", "row"})
  void aSecretIsLeftOutWhateverHoldsIt(String method) {
    assertThat(rendered(method, t -> {})).startsWith("{").doesNotContain("hunter2");
  }

  @Test
  void aSecretInsideATextGivesWayToAMarker() {
    directory.user.name = "ldap://admin:hunter2@directory";
    assertThat(rendered("user", t -> t.outputs("name")))
        .isEqualTo("{'name':'ldap://admin:[withheld: password]@directory'}");
  }

  @Test
  void aSecretIsShownOnlyAtThePathThatIsRevealed() {
    directory.user.boss = new User();
    directory.user.boss.password = "letmein";
    assertThat(rendered("user", t -> t.reveal("password")))
        .contains("hunter2")
        .doesNotContain("letmein");
  }

  @Test
  void anAllowListReachesIntoProperties() {
    directory.user.boss = new User();
    assertThat(rendered("user", t -> t.outputs("status", "boss.name")))
        .isEqualTo("{'status':1,'boss':{'name':'ann'}}");
  }

  @Test
  void masksAndLabelsReplaceValues() {
    assertThat(
            rendered(
                "user",
                t ->
                    t.outputs("phone", "status").mask("phone", 3, 4).labels("status", 1, "active")))
        .isEqualTo("{'phone':'138****8000','status':'active'}");
  }

  @Test
  void aCycleEnds() {
    directory.user.boss = directory.user;
    assertThat(rendered("user", t -> {})).containsOnlyOnce("13800138000");
  }

  @Test
  void aListIsCutToThePageAskedFor() {
    assertThat(OneTool.call(directory, "numbers", t -> t.paged(), "{'page':2,'pageSize':2}"))
        .contains("'total':5", "'items':[3,4]");
  }
}
