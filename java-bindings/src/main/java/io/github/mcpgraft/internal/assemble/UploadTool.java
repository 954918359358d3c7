package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.FileRequests;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.Effect;
import java.util.Map;

/** The tool that a server adds once one of its tools takes a file. */
final class UploadTool {
  private static final String SCHEMA =
      "{\"type\": \"object\", \"additionalProperties\": false, \"properties\": {\"name\": {\"type\":"
          + " \"string\", \"description\": \"The file's name with its extension, if it is known.\"}}}";

  private UploadTool() {}

  static CatalogueSpec catalogue() {
    CatalogueSpec catalogue = new CatalogueSpec();
    catalogue.tool(
        "create_upload",
        SCHEMA,
        UploadTool::call,
        entry -> {
          // It changes nothing of the application's, and a tool that only reads may take a file
          // too.
          entry.effect = Effect.READ_ONLY;
          entry.listing.put(
              "description",
              "Begin the upload of a file for a tool that takes one. Gives the place to which a"
                  + " program or a person sends the file, and the id to pass to that tool afterwards.");
        });
    return catalogue;
  }

  private static Object call(Map<String, Object> arguments, McpContext context) {
    Object request = Json.object("await", Json.object("name", arguments.get("name")));
    return Content.text(new FileRequests(((CallContext) context).call).send(request).text())
        .revealed();
  }
}
