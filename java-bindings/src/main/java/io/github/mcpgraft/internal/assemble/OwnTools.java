package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.spec.Effect;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import io.github.mcpgraft.internal.spec.Section;
import io.github.mcpgraft.internal.spec.ServerSpec;
import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What the engine needs from here for the tools that it runs itself: search and query. */
final class OwnTools {
  private static final Instant FIRST = Instant.parse("1800-01-01T00:00:00Z");
  private static final int LAST_YEAR = 2200;

  private OwnTools() {}

  /** Adds to the protocol's settings what the builder records elsewhere. */
  static void complete(Section protocol, Values values) {
    Section query = protocol.section("query");
    query.put("maxResultBytes", values.plans.budget);
    if (query.has("on")) {
      query.put("zone", offsets(values.types.propertyZone().getRules()));
    }
  }

  /** The engine has no table of zones, and one of its own could differ from the JVM's. */
  private static List<Object> offsets(ZoneRules zone) {
    List<Object> offsets = new ArrayList<>();
    offsets.add(Arrays.asList(FIRST.getEpochSecond(), zone.getOffset(FIRST).getTotalSeconds()));
    for (ZoneOffsetTransition change = zone.nextTransition(FIRST);
        change != null && change.getDateTimeAfter().getYear() <= LAST_YEAR;
        change = zone.nextTransition(change.getInstant())) {
      offsets.add(Arrays.asList(change.toEpochSecond(), change.getOffsetAfter().getTotalSeconds()));
    }
    return offsets;
  }

  static boolean canQuery(ServerSpec server, EntrySpec entry) {
    return server.query.has("on")
        && entry.kind == EntryKind.TOOL
        && entry.effect == Effect.READ_ONLY;
  }

  /** What they lay open. */
  static Map<String, Object> surface(ServerSpec server) {
    Map<String, Object> query = server.query.has("on") ? server.query.values : null;
    return Json.object("toolSearch", server.protocol.values.get("toolSearch"), "queryTool", query);
  }
}
