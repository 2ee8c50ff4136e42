type Branded<Name> = string & { readonly __brand: Name };

type ImageFormat = "gif" | "jpeg" | "png" | "webp";

interface StoredImage extends Record<"width" | "height" | "bytes", number> {
  attachmentId: Branded<"AttachmentId">;
  name?: string;
  mediaType: `image/${ImageFormat}`;
}

interface Prose<Tag> {
  type: Tag;
  text: string;
}

interface Picture {
  type: "image";
  attachment: StoredImage;
}

interface Invocation {
  type: "tool-call";
  id: Branded<"CallId">;
  name: string;
  arguments: string;
}

interface Reply {
  type: "tool-result";
  toolCallId: Invocation["id"];
  isError?: boolean;
  content: readonly ContentBlock[];
}

export type ContentBlock = Prose<"text"> | Prose<"reasoning"> | Picture | Invocation | Reply;
