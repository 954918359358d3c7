package training;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What clients send the clinic, each kind about as often as it matters. */
final class Calls {
  static final List<Call> MIX = new ArrayList<>();

  private static final String VISIT =
      "{'id':7031,'reason':'Limps on the left foreleg','vet':'\u5174\u5317 B','outcome':'TREATED',"
          + "'fee':84.50,'weight':12.4,'room':3,'paid':true,'day':'2024-03-09',"
          + "'booked':'2024-03-01 09:30:00','tags':['x-ray'],"
          + "'followUp':{'reason':'Stitches','fee':'20','vet':null}}";

  static {
    tool(40, "visit", "{'id':4711}", "check-up");
    tool(20, "visit", "{ 'note': 'Second\\nopinion', 'id': '12' }", "opinion");
    tool(10, "latestVisit", "{'petName':'Sample'}", "Sample");
    tool(2, "history", "{'years':20}", "check-up");
    String visits = String.join(",", Collections.nCopies(60, VISIT));
    tool(2, "countVisits", "{'visits':[" + visits + "],'rooms':{'north':2,'south':5}}", "\"60\"");
    tool(2, "remind", "{}", "sent");
    tool(2, "visit", "{'id':'soon'}", "\"isError\":true");
    add(1, "tools/list", "", "'cursor':null", "countVisits");
    add(1, "resources/read", "clinic://hours", "'uri':'clinic://hours'", "Friday");
  }

  private Calls() {}

  private static void tool(int times, String name, String arguments, String expected) {
    add(times, "tools/call", name, "'name':'" + name + "','arguments':" + arguments, expected);
  }

  private static void add(int times, String method, String name, String params, String expected) {
    MIX.addAll(Collections.nCopies(times, new Call(method, name, params, expected)));
  }

  static String initialize() {
    String client = "'clientInfo':{'name':'training','version':'1'}";
    return message(0, "initialize", "'protocolVersion':'2025-11-25','capabilities':{}," + client);
  }

  private static String message(int id, String method, String params) {
    return ("{'method':'" + method + "','params':{" + params + "},'jsonrpc':'2.0','id':" + id + "}")
        .replace('\'', '"');
  }

  static final class Call {
    final String method;
    final String name;
    private final String params;
    private final String expected;

    Call(String method, String name, String params, String expected) {
      this.method = method;
      this.name = name;
      this.params = params;
      this.expected = expected;
    }

    String params() {
      return "{" + params.replace('\'', '"') + "}";
    }

    String message(int id, boolean stateless) {
      String meta = name.equals("remind") ? "'progressToken':" + id : "";
      if (stateless) {
        meta +=
            (meta.isEmpty() ? "" : ",")
                + "'io.modelcontextprotocol/protocolVersion':'2026-07-28',"
                + "'io.modelcontextprotocol/clientCapabilities':{}";
      }
      return Calls.message(
          id, method, meta.isEmpty() ? params : params + ",'_meta':{" + meta + "}");
    }

    /** A profile of refusals would make the library slow at serving. */
    void check(String reply) {
      if (!reply.contains(expected)) {
        throw new IllegalStateException(method + " " + name + " was answered: " + reply);
      }
    }
  }
}
