package io.github.mcpgraft;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.expose.Values;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.invoke.Call.ReplyKind;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.render.Secrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Describes one resource or template of resources. */
public final class ResourceBuilder extends OfferBuilder<ResourceBuilder> {
  /** Return types, bare or wrapped, that are not rendered as JSON or say nothing of their value. */
  private static final Pattern NOT_JSON =
      Pattern.compile(
          "((java\\.util\\.Optional|java\\.util\\.concurrent\\.\\w+|reactor\\.core\\.publisher\\.Mono)<)*(java\\.lang\\.(String|Object)|byte\\[]|.*\\.mcpgraft\\.Content)>*");

  ResourceBuilder(Values values) {
    super(values);
  }

  /** The type of the contents, such as {@code text/markdown}. */
  public ResourceBuilder mimeType(String mimeType) {
    definition.put("mimeType", mimeType);
    return self();
  }

  /** How long a client may keep the contents before reading them again; not at all unless set. */
  public ResourceBuilder cacheFor(Duration duration) {
    if (duration.isNegative()) {
      throw new Misuse("cacheFor cannot be negative, but is " + duration + ".");
    }
    definition.put("cacheMillis", duration.toMillis());
    return self();
  }

  void annotate(HostMethod method, McpResource resource) {
    annotate(method, "McpResource", resource.scopes(), resource.asks());
    if (!resource.mimeType().isEmpty()) {
      definition.putIfAbsent("mimeType", resource.mimeType());
    } else if (!NOT_JSON.matcher(method.method.getGenericReturnType().getTypeName()).matches()) {
      definition.putIfAbsent("mimeType", "application/json");
    }
  }

  @Override
  String kind() {
    return "resources";
  }

  @Override
  void reply(Call call, Object value) {
    List<Object> contents = new ArrayList<>();
    List<Content> blocks = blocksOf(value);
    if (value instanceof String) {
      Content.checkSize(((String) value).length());
      Buffer text = call.reply(ReplyKind.TEXT);
      text.append((String) value);
      if (!Content.isAppPage(definition.get("mimeType"))) {
        Secrets.scrub(text, values.plans.revealedNames());
      }
      return;
    } else if (value instanceof byte[]) {
      Content.checkSize(((byte[]) value).length);
      contents.add(Json.object("blob", value));
    } else if (blocks != null) {
      blocks.forEach(block -> contents.add(block.asContents()));
    } else if (value != null) {
      values.reply(call, value);
      return;
    }
    call.replyJson(ReplyKind.JSON, contents);
  }
}
