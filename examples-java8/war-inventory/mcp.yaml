# What McpEntry says, for a WAR without it:
#   CATALINA_OPTS=-javaagent:/opt/mcp-graft.jar=/etc/inventory/mcp.yaml
version: 1
application: /inventory
api-key:
  alice: ${MCP_KEY}
allow-writes: [alice]
tools:
  get_product:
    bean: com.example.inventory.ProductService
    method: getProduct
    description: One product
    read-only: true
  history:
    bean: com.example.inventory.ProductService
    method: history
    description: What was withdrawn
    read-only: true
  search_products:
    bean: com.example.inventory.ProductService
    method: search
    description: Search products by name
    read-only: true
    inputs: [filter.name]
    input:
      pageNum: {default-value: 1, min: 1}
      pageSize: {default-value: 20, range: [1, 50]}
    outputs: [id, name, price]
  withdraw_products:
    bean: com.example.inventory.ProductService
    method: withdraw
    description: Take products off sale, all or none
    writes: true
    input:
      ids: {size: [1, 20]}
    expect-row-per: ids
    around-call: transaction
