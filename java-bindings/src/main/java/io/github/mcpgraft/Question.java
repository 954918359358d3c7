package io.github.mcpgraft;

import static io.github.mcpgraft.internal.render.Blocks.wellFormed;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.assemble.ApiAccess;
import io.github.mcpgraft.internal.assemble.Values;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Something to ask the client, through {@link McpContext#ask}. An answer counts only for the same
 * wording, so keep clocks and random values out of it.
 *
 * @param <T> the answer
 */
public final class Question<T> {
  final ApiAccess.QuestionParts<T> parts;

  private Question(
      String ability,
      String key,
      Function<Values, Object> writer,
      BiFunction<Values, Map<String, Object>, T> reader) {
    parts = new ApiAccess.QuestionParts<>(ability, key, writer, reader);
  }

  /**
   * A form with a field for each property of a bean: text, numbers, booleans, dates, enums and
   * lists of enums. Never ask for a secret this way; see {@link #visit}.
   */
  public static <T> Question<Answer<T>> form(String message, Class<T> type) {
    return new Question<>(
        "forms",
        null,
        values ->
            Json.object(
                "typed",
                Json.object("message", wellFormed(message), "model", values.form(type).model)),
        (values, answer) -> filled(answer, checked -> type.cast(values.form(type).read(checked))));
  }

  /** A form whose fields a hand-written JSON Schema describes. */
  public static Question<Answer<Map<String, Object>>> form(String message, String schema) {
    Object form = Json.object("message", wellFormed(message), "schema", Json.read(schema));
    return new Question<>(
        "forms",
        null,
        values -> Json.object("form", form),
        (values, answer) -> filled(answer, json -> Json.asObject(Json.read(json))));
  }

  /** Whether the user says yes, by ticking the form's one box and accepting it. */
  public static Question<Boolean> yesOrNo(String message) {
    Object question = Json.object("yesOrNo", wellFormed(message));
    return new Question<>("forms", null, values -> question, Question::isYes);
  }

  /**
   * Whether the user agrees to open a web page, where they can sign in or enter a secret unseen by
   * the client. It does not tell whether they finished there.
   */
  public static Question<Boolean> visit(String message, String url) {
    Object question = Json.object("url", Json.object("message", wellFormed(message), "url", url));
    return new Question<>("urls", null, values -> question, Question::isYes);
  }

  /** The text with which the client's model answers a prompt. */
  public static Question<String> sample(String prompt, int maxTokens) {
    List<Object> messages = Collections.singletonList(PromptMessage.user(prompt).json);
    return sampling(
        Json.object("messages", messages, "maxTokens", maxTokens), Question::sampledText);
  }

  /** The whole result of {@code sampling/createMessage} with these parameters. */
  public static Question<Map<String, Object>> sample(Map<String, Object> parameters) {
    return sampling(parameters, answer -> answer);
  }

  /** The URIs of the client's roots. */
  public static Question<List<String>> roots() {
    return new Question<>(
        "roots", null, values -> "roots", (values, answer) -> members(answer.get("roots"), "uri"));
  }

  /** This question, under the name by which the client and its answer refer to it. */
  public Question<T> key(String name) {
    return new Question<>(
        parts.ability, Objects.requireNonNull(name, "name"), parts.writer, parts.reader);
  }

  private static <T> Question<T> sampling(
      Object parameters, Function<Map<String, Object>, T> reader) {
    return new Question<>(
        "sampling",
        null,
        values -> Json.object("sample", parameters),
        (values, answer) -> reader.apply(answer));
  }

  private static <T> Answer<T> filled(Map<String, Object> answer, Function<byte[], T> binder) {
    String checked = (String) answer.get("checked");
    return new Answer<>(
        Answer.Action.valueOf(((String) answer.get("action")).toUpperCase(Locale.ROOT)),
        checked == null ? null : binder.apply(Base64.getDecoder().decode(checked)));
  }

  private static Boolean isYes(Values values, Map<String, Object> answer) {
    return "accept".equals(answer.get("action"));
  }

  private static String sampledText(Map<String, Object> answer) {
    Object content = answer.get("content");
    return String.join(
        "",
        members(content instanceof List ? content : Collections.singletonList(content), "text"));
  }

  /** The text that each object of a client's list holds under a name. */
  private static List<String> members(Object list, String name) {
    List<String> texts = new ArrayList<>();
    for (Object item : Json.asList(list)) {
      Object member = item instanceof Map ? ((Map<?, ?>) item).get(name) : null;
      if (member instanceof String) {
        texts.add((String) member);
      }
    }
    return texts;
  }
}
