openapi: 3.0.3
info: {title: Pets, version: "1"}
paths:
  /pets:
    get:
      operationId: listPets
      summary: Lists the pets.
      parameters:
        - {name: limit, in: query, description: The most to return., schema: {type: integer}}
      responses:
        "200":
          description: The pets.
          headers:
            X-Count: {schema: {type: integer}}
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}
            application/xml:
              schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}
        default:
          description: A failure.
          content:
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
    post:
      operationId: addPet
      summary: Adds a pet.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Pet"}
      responses:
        "201":
          description: The pet.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pet"}
        "202":
          description: The job that will add the pet.
          content:
            application/vnd.api+json:
              schema: {type: object, properties: {job: {type: integer}}}
        "409":
          description: The pet that has this chip.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pet"}
        "422":
          description: A failure.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Problem"}
  /pets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer, format: int64}}
    get:
      operationId: getPet
      summary: Returns a pet.
      responses:
        2XX:
          description: The pet.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pet"}
    delete:
      operationId: deletePet
      summary: Removes a pet.
      responses:
        "204": {description: The pet is gone.}
components:
  schemas:
    Pet:
      type: object
      required: [name]
      properties:
        name: {type: string}
        born: {type: string, format: date}
        chip: {type: string}
        keeper: {type: string, format: email}
    Problem:
      type: object
      properties:
        detail: {type: string}
